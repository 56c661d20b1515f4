#include "results/formats/annotations.hpp"

#include <algorithm>
#include <initializer_list>
#include <set>

namespace peakline::detail {

std::vector<std::string> annotation_columns(std::span<const Run> runs) {
  std::vector<std::string> names;
  std::set<std::string_view> seen;
  const auto add = [&](const Fields& annotations) {
    for (const auto& [name, value] : annotations) {
      if (seen.insert(name).second) {
        names.push_back(name);
      }
    }
  };
  for (const Run& run : runs) {
    add(run.annotations);
    std::ranges::for_each(run.devices, add, &DeviceRecord::annotations);
    std::ranges::for_each(run.results, add, &Result::annotations);
  }
  return names;
}

const Value* find_annotation(const Run& run, const DeviceRecord& device, const Result& result,
                             std::string_view name) {
  for (const Fields* annotations : {&result.annotations, &device.annotations, &run.annotations}) {
    if (const Value* value = find(*annotations, name)) {
      return value;
    }
  }
  return nullptr;
}

const DeviceRecord& listed_device(const Run& run, const Result& result) {
  static const DeviceRecord unlisted;
  const auto found = std::ranges::find(run.devices, result.device, &DeviceRecord::id);
  return found == run.devices.end() ? unlisted : *found;
}

}  // namespace peakline::detail

#include "sorting/keys.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "sizes.hpp"

namespace peakline::suite {
namespace {

constexpr std::array distribution_names{"uniform",  "low_entropy", "few_unique", "sorted",
                                        "reversed", "equal",       "normal"};

}  // namespace

Axis input_axis() {
  return Axis::choices("input", {distribution_names.begin(), distribution_names.end()});
}

Distribution distribution_of(const Case& setup) {
  return static_cast<Distribution>(std::ranges::find(distribution_names, setup.text("input")) -
                                   distribution_names.begin());
}

Axis keys_axis() {
  return elements_axis().defaults([](const DeviceInfo& device, Effort effort) {
    std::vector<Value> sizes = elements_axis().spec().by_device(device, effort);
    if (!device.is_cpu) {
      return sizes;
    }
    if (effort == Effort::full) {
      std::erase_if(sizes,
                    [](const Value& size) { return std::get<std::int64_t>(size) > 1 << 22; });
      return sizes;
    }
    return effort == Effort::quick ? std::vector<Value>{1 << 16}
                                   : std::vector<Value>{1 << 16, 1 << 20};
  });
}

}  // namespace peakline::suite

#include <fmt/format.h>

#include <algorithm>

#include "report/cluster/chapters.hpp"
#include "results/cluster/spread.hpp"
#include "support/text.hpp"

namespace peakline::detail::report {

Run condensed(const Run& run) {
  if (run.nodes.empty()) {
    return run;
  }
  Run brief = run;
  brief.devices.clear();
  brief.results.clear();
  for (const DeviceModel& model : spreads_by_model(run)) {
    DeviceRecord device = *model.devices.front();
    const std::string own_id(split(split(device.id, '/').back(), '@').front());
    device.id = fmt::format("{}, the median of {}", own_id, model.devices.size());
    while (std::ranges::count(brief.devices, device.id, &DeviceRecord::id) != 0) {
      device.id += '\'';
    }
    device.error.clear();
    for (const Spread& spread : model.spreads) {
      brief.results.push_back(spread.measured.empty() ? *spread.first : spread.median());
      brief.results.back().device = device.id;
    }
    brief.devices.push_back(std::move(device));
  }
  return brief;
}

}  // namespace peakline::detail::report

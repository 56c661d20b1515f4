#include "cli/case_filter.hpp"

#include <algorithm>

#include "harness/axis_syntax.hpp"
#include "support/text.hpp"

namespace peakline::detail {

CaseFilter::CaseFilter(const TrackingOptions& options) : options_(&options) {
  for (const std::string& text : options.axes) {
    const AxisArgument argument = split_axis_argument(text);
    const std::string name = loose_name(argument.name);
    auto axis = std::ranges::find(axes_, name, [](const auto& known) { return known.first; });
    if (axis == axes_.end()) {
      axis = axes_.insert(axis, {name, {}});
    }
    for (const Value& value : spelled_values(argument, AxisSpec::Kind::real)) {
      axis->second.insert(loose_name(to_text(value)));
    }
  }
}

bool CaseFilter::takes_case(const Fields& axes, const std::string& implementation) const {
  const auto is_met = [&](const auto& wanted) {
    return std::ranges::any_of(axes, [&](const auto& axis) {
      return loose_name(axis.first) == wanted.first &&
             wanted.second.contains(loose_name(to_text(axis.second)));
    });
  };
  const auto is_named = [&](const std::string& name) {
    return loose_name(name) == loose_name(implementation);
  };
  const std::vector<std::string>& names = options_->implementations;
  return std::ranges::all_of(axes_, is_met) &&
         (names.empty() || std::ranges::any_of(names, is_named));
}

bool CaseFilter::takes_device(const std::string& id, const std::string& model) const {
  return options_->devices.empty() ||
         std::ranges::any_of(options_->devices, [&](const std::string& name) {
           return name == id || id.starts_with(name + ':') || lower_case(name) == lower_case(model);
         });
}

void CaseFilter::narrow(Run& run) const {
  const DeviceModels models = device_models(run);
  std::erase_if(run.results, [&](const Result& result) {
    return !takes_device(result.device, case_key(result, models).device) ||
           !takes_case(result.axes, result.implementation);
  });
  std::erase_if(run.devices, [&](const DeviceRecord& device) {
    return !takes_device(device.id, models.at(device.id));
  });
}

}  // namespace peakline::detail

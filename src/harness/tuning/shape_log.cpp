#include "harness/tuning/shape_log.hpp"

#include <fmt/format.h>

#include "harness/axis_values.hpp"
#include "tuning/saved_shapes.hpp"

namespace peakline::detail {

Fields shape_of(const Result& result) {
  Fields shape;
  for (const auto& [name, value] : result.counters) {
    if (name.starts_with(shape_prefix)) {
      shape.emplace_back(name.substr(shape_prefix.size()), value);
    }
  }
  return shape;
}

Fields tunable_values(const BenchmarkSpec& benchmark, const Fields& axes,
                      const DeviceInfo& device) {
  Fields values;
  for (const AxisSpec& axis : benchmark.axes) {
    if (axis.is_tunable && find(axes, axis.name) == nullptr) {
      values.emplace_back(
          axis.name, SavedShapes::of(device)
                         .axis_value(benchmark.name, recorded_axes(benchmark.axes, axes), axis.name,
                                     axis.allowed)
                         .value_or(axis.allowed.front()));
    }
  }
  return values;
}

ShapeLog::ShapeLog(const BenchmarkSpec& benchmark, const Fields& tunable_values)
    : hook_([this, &benchmark](const Pick& pick) {
        const std::string_view kernel = pick.workload.kernel;
        const bool is_own = kernel == benchmark.name && !benchmark.tuned_backends.empty();
        note(is_own ? std::string(pick.knob) : fmt::format("{}.{}", kernel, pick.knob),
             std::int64_t{pick.value}, std::int64_t{pick.built_in});
      }) {
  for (const auto& [name, value] : tunable_values) {
    note(name, value, find_axis(benchmark.axes, name)->allowed.front());
  }
}

void ShapeLog::note(const std::string& name, const Value& value, const Value& built_in) {
  set(used_, name, value);
  if (value != built_in) {
    set(tuned_, name, value);
  }
}

void ShapeLog::add_to(Result& result) const {
  for (const auto& [name, value] : used_) {
    set(result.counters, std::string(shape_prefix) + name, value);
  }
  if (!tuned_.empty()) {
    result.remark += (result.remark.empty() ? "tuned: " : "; tuned: ") + to_text(tuned_);
  }
}

}  // namespace peakline::detail

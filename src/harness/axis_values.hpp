#pragma once

// Which values an axis takes.

#include <peakline/benchmark/axis.hpp>
#include <string_view>
#include <vector>

namespace peakline::detail {

/// Names ignore letter case and underscores.
[[nodiscard]] const AxisSpec* find_axis(const std::vector<AxisSpec>& axes, std::string_view name);

/// `value` as the axis spells it. Throws InvalidArgument, saying what the axis takes, if it is
/// of the wrong kind, out of range or not among the choices.
[[nodiscard]] Value accept_value(const AxisSpec& axis, const Value& value);

/// What stands for an accepted value in the results.
[[nodiscard]] Value recorded_value(const AxisSpec& axis, const Value& value);
[[nodiscard]] Fields recorded_axes(const std::vector<AxisSpec>& specs, Fields axes);

[[nodiscard]] std::vector<Value> default_values(const AxisSpec& axis, const DeviceInfo& device,
                                                Effort effort);

/// Throws InvalidArgument unless the result fits an int64.
[[nodiscard]] std::int64_t power_of_two(std::int64_t exponent);

}  // namespace peakline::detail

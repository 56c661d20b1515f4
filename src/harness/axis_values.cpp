#include "harness/axis_values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <peakline/error.hpp>

#include "results/history.hpp"
#include "results/record.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

Value accept_choice(const AxisSpec& axis, const Value& value) {
  std::vector<std::string> names;
  for (const Value& choice : axis.allowed) {
    if (loose_name(names.emplace_back(to_text(choice))) == loose_name(to_text(value))) {
      return choice;
    }
  }
  throw InvalidArgument(fmt::format(
      "'{}' is no value of {} ({}){}", to_text(value), axis.name, fmt::join(names, ", "),
      axis.kind == AxisSpec::Kind::text ? suggestion(to_text(value), names) : ""));
}

}  // namespace

const AxisSpec* find_axis(const std::vector<AxisSpec>& axes, std::string_view name) {
  const auto found = std::ranges::find(axes, loose_name(name),
                                       [](const AxisSpec& axis) { return loose_name(axis.name); });
  return found == axes.end() ? nullptr : &*found;
}

Value accept_value(const AxisSpec& axis, const Value& value) {
  if (!axis.allowed.empty()) {
    return accept_choice(axis, value);
  }
  if (axis.kind == AxisSpec::Kind::text) {
    return to_text(value);
  }
  const bool wants_integer = axis.kind == AxisSpec::Kind::integer;
  const auto* integer = std::get_if<std::int64_t>(&value);
  if (integer == nullptr && (wants_integer || !std::holds_alternative<double>(value))) {
    throw InvalidArgument(fmt::format(
        "{} takes {}, not '{}'", axis.name,
        wants_integer ? "whole numbers such as 1000, 80M or 2^28" : "numbers", to_text(value)));
  }
  const double number =
      integer != nullptr ? static_cast<double>(*integer) : std::get<double>(value);
  if (number < axis.least) {
    throw InvalidArgument(
        fmt::format("{} must be at least {}, not {}", axis.name, axis.least, to_text(value)));
  }
  if (number > axis.most) {
    throw InvalidArgument(
        fmt::format("{} must be at most {}, not {}", axis.name, axis.most, to_text(value)));
  }
  return wants_integer ? value : Value(number);
}

Value recorded_value(const AxisSpec& axis, const Value& value) {
  return axis.identity ? axis.identity(value) : value;
}

Fields recorded_axes(const std::vector<AxisSpec>& specs, Fields axes) {
  for (auto& [name, value] : axes) {
    if (const AxisSpec* axis = find_axis(specs, name)) {
      value = recorded_value(*axis, value);
    }
  }
  return axes;
}

std::vector<Value> default_values(const AxisSpec& axis, const DeviceInfo& device, Effort effort) {
  if (axis.by_device) {
    return axis.by_device(device, effort);
  }
  if (effort == Effort::quick) {
    return axis.quick.value_or(axis.normal.empty() ? axis.normal
                                                   : std::vector{axis.normal.front()});
  }
  return effort == Effort::full ? axis.full.value_or(axis.normal) : axis.normal;
}

std::int64_t power_of_two(std::int64_t exponent) {
  constexpr std::int64_t largest = 62;
  if (exponent < 0 || exponent > largest) {
    throw InvalidArgument(
        fmt::format("2^{} is out of range: exponents run from 0 to {}", exponent, largest));
  }
  return static_cast<std::int64_t>(std::uint64_t{1} << static_cast<unsigned>(exponent));
}

}  // namespace peakline::detail

#include "harness/axis_syntax.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <peakline/error.hpp>

#include "harness/axis_values.hpp"
#include "results/record.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

constexpr double most_values = 4096;

/// A whole number where `number` is one that a double holds exactly.
Value narrowest(double number) {
  constexpr double exact_limit = 0x1p53;
  if (number == std::floor(number) && std::abs(number) <= exact_limit) {
    return static_cast<std::int64_t>(number);
  }
  return number;
}

/// Drops the last digits, which hold the error of decimal arithmetic in binary.
double tidy(double number) {
  return parse_number<double>(fmt::format("{:.15g}", number)).value_or(number);
}

Value parse_value(std::string_view text) {
  if (const auto integer = parse_number<std::int64_t>(text)) {
    return *integer;
  }
  if (text.starts_with("2^")) {
    if (const auto exponent = parse_number<std::int64_t>(text.substr(2))) {
      return power_of_two(*exponent);
    }
  }
  constexpr auto suffixes = std::to_array<std::pair<std::string_view, double>>({
      {"", 1},
      {"k", 1e3},
      {"m", 1e6},
      {"g", 1e9},
      {"kb", 1e3},
      {"mb", 1e6},
      {"gb", 1e9},
      {"ki", 0x1p10},
      {"mi", 0x1p20},
      {"gi", 0x1p30},
      {"kib", 0x1p10},
      {"mib", 0x1p20},
      {"gib", 0x1p30},
  });
  const std::string lowered = lower_case(text);
  for (const auto& [suffix, scale] : suffixes) {
    if (lowered.ends_with(suffix)) {
      const auto number = parse_number<double>(trim(text.substr(0, text.size() - suffix.size())));
      if (number && std::isfinite(*number * scale)) {
        return narrowest(suffix.empty() ? *number : tidy(*number * scale));
      }
    }
  }
  return std::string(text);
}

std::vector<Value> expand_range(std::string_view range) {
  std::vector<double> bounds;
  for (const std::string_view part : split(range, ':')) {
    bounds.push_back(parse_number<double>(to_text(parse_value(trim(part)))).value_or(std::nan("")));
  }
  const double step = bounds.size() == 3 ? bounds[2] : 1;
  const double steps = std::floor(tidy((bounds[1] - bounds[0]) / step));
  if (const bool is_range = bounds.size() <= 3 && step > 0 && steps >= 0; !is_range) {
    throw InvalidArgument(
        fmt::format("[{}] is no range: write [FIRST:LAST] or [FIRST:LAST:STEP], rising", range));
  }
  if (steps >= most_values) {
    throw InvalidArgument(fmt::format("[{}] has more than {} values", range, most_values));
  }
  std::vector<Value> values;
  for (int index = 0; index <= steps; ++index) {
    values.push_back(narrowest(tidy(bounds[0] + index * step)));
  }
  return values;
}

}  // namespace

AxisArgument split_axis_argument(std::string_view text) {
  const std::size_t equals = text.find('=');
  std::string_view name = trim(text.substr(0, equals));
  std::string_view values = equals == std::string_view::npos ? "" : trim(text.substr(equals + 1));

  AxisArgument argument;
  constexpr std::string_view exponents_mark = "[pow2]";
  argument.are_exponents = lower_case(name).ends_with(exponents_mark);
  if (argument.are_exponents) {
    name = trim(name.substr(0, name.size() - exponents_mark.size()));
  }
  argument.is_bracketed = values.starts_with('[') && values.ends_with(']');
  if (argument.is_bracketed) {
    values = trim(values.substr(1, values.size() - 2));
  }
  if (name.empty() || values.empty() || name.find('[') != std::string_view::npos) {
    throw InvalidArgument(
        fmt::format("'{}' is no axis setting: write NAME=VALUES, such as elements=2^20,2^24 or "
                    "'elements[pow2]=[16:28:4]'",
                    text));
  }
  argument.name = name;
  argument.values = values;
  return argument;
}

std::vector<Value> spelled_values(const AxisArgument& argument, AxisSpec::Kind kind) {
  const bool is_numeric = kind != AxisSpec::Kind::text;
  std::vector<Value> values;
  if (is_numeric && argument.is_bracketed && argument.values.find(':') != std::string::npos) {
    values = expand_range(argument.values);
  } else {
    for (const std::string_view part : split(argument.values, ',')) {
      values.push_back(is_numeric ? parse_value(trim(part)) : std::string(trim(part)));
    }
  }
  if (argument.are_exponents) {
    for (Value& value : values) {
      const auto* exponent = std::get_if<std::int64_t>(&value);
      if (exponent == nullptr) {
        throw InvalidArgument(
            fmt::format("{}[pow2] takes whole exponents, not '{}'", argument.name, to_text(value)));
      }
      value = power_of_two(*exponent);
    }
  }
  return values;
}

}  // namespace peakline::detail

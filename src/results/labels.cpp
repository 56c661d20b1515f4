#include "results/labels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/units.hpp"

namespace peakline::detail {

std::string axis_label(std::string_view name, const Value& value) {
  const auto* integer = std::get_if<std::int64_t>(&value);
  if (integer == nullptr) {
    return to_text(value);
  }
  // Three digits give a power of two exactly, and three times one.
  const std::int64_t base = *integer % 3 == 0 ? *integer / 3 : *integer;
  return name == "bytes" && format_count(base).starts_with("2^")
             ? format_bytes(static_cast<double>(*integer))
             : format_count(*integer);
}

std::string case_label(const Fields& axes) {
  std::vector<std::string> parts;
  bool has_size = false;
  for (const auto& [name, value] : axes) {
    const auto* integer = std::get_if<std::int64_t>(&value);
    // Words and the first large number speak for themselves.
    const bool is_size = !has_size && integer != nullptr && *integer >= 1000;
    has_size = has_size || is_size;
    parts.push_back((is_size || std::holds_alternative<std::string>(value) ? "" : name + '=') +
                    axis_label(name, value));
  }
  return fmt::format("{}", fmt::join(parts, " "));
}

}  // namespace peakline::detail

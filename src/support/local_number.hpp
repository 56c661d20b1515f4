#pragma once

#include <optional>
#include <string_view>

namespace peakline::detail {

struct LocalNumber {
  double value;
  char decimal_mark;    ///< '.' or ','; 0 if it has none
  bool may_be_grouped;  ///< as in 1,234, whose mark could separate thousands instead
};

/// A number as a spreadsheet in any country shows it: with a decimal point or comma, groups of
/// thousands, a plus sign or a typographic minus.
[[nodiscard]] std::optional<LocalNumber> parse_local_number(std::string_view text);

}  // namespace peakline::detail

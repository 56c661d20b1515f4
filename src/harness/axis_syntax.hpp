#pragma once

// The syntax of `-a`: NAME=VALUES or NAME[pow2]=EXPONENTS, where the right side is a list with or
// without brackets, or a range [FIRST:LAST] or [FIRST:LAST:STEP].

#include <peakline/benchmark/axis.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace peakline::detail {

struct AxisArgument {
  std::string name;
  bool are_exponents = false;
  bool is_bracketed = false;
  std::string values;
};

/// Throws InvalidArgument if `text` has neither form.
[[nodiscard]] AxisArgument split_axis_argument(std::string_view text);

/// The values that the argument spells for an axis of this kind. One that should be a number and
/// is not stays text, for `accept_value` to refuse.
[[nodiscard]] std::vector<Value> spelled_values(const AxisArgument& argument, AxisSpec::Kind kind);

}  // namespace peakline::detail

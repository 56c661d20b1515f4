#pragma once

#include <string>
#include <string_view>

#include "results/record.hpp"

namespace peakline::detail {

/// "2^28", "1 GiB", "f32": a value as it reads best on an axis of this name.
[[nodiscard]] std::string axis_label(std::string_view name, const Value& value);

/// "i32 2^28 exclusive"
[[nodiscard]] std::string case_label(const Fields& axes);

}  // namespace peakline::detail

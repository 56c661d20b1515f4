#pragma once

// Each reader throws InvalidArgument with the place and the cause. Text is UTF-8 with LF line ends.

#include <string>
#include <string_view>
#include <vector>

#include "results/formats/json_view.hpp"
#include "results/record.hpp"

namespace peakline::detail {

[[nodiscard]] std::vector<Run> read_peakline(const JsonView& file);

}  // namespace peakline::detail

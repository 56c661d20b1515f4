#pragma once

#include <string>

#include "results/record.hpp"

namespace peakline::detail {

/// The terminal's tables, and the machine beneath them.
[[nodiscard]] std::string write_markdown(const Run& run);

}  // namespace peakline::detail

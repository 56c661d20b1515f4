#pragma once

// The published runs of results/, which are installed with the program.

#include <string>
#include <string_view>
#include <vector>

#include "results/record.hpp"

namespace peakline::detail {

[[nodiscard]] bool names_a_reference(std::string_view name);

/// Such as "reference:h100-cuda", in alphabetical order. Throws InvalidArgument if there are none.
[[nodiscard]] std::vector<std::string> reference_names();

/// The run has its name as its label. Throws InvalidArgument if there is none of this name.
[[nodiscard]] Run load_reference(const std::string& name);

}  // namespace peakline::detail

#pragma once

#include <peakline/model.hpp>
#include <string_view>

namespace peakline::suite {

/// Whether it is "tokamak" or "tokamak:RESOLUTION", and so not a file's path.
[[nodiscard]] bool is_built_in_model(std::string_view name);

[[nodiscard]] Model make_model(std::string_view name);

}  // namespace peakline::suite

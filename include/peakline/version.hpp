#pragma once

#include <string_view>

namespace peakline {

/// The version of the library that is loaded, such as "0.1.0".
[[nodiscard]] std::string_view version();

}  // namespace peakline

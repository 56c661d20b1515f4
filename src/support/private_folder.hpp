#pragma once

#include <filesystem>

namespace peakline::detail {

/// lib/peakline/, beside this library: the modules and helper programs.
[[nodiscard]] std::filesystem::path private_folder();

}  // namespace peakline::detail

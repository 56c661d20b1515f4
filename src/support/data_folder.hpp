#pragma once

#include <filesystem>

namespace peakline::detail {

/// The user's XDG data folder. It need not exist.
[[nodiscard]] std::filesystem::path data_folder();

/// Empty if the variable is not set.
[[nodiscard]] std::filesystem::path path_in_environment(const char* name);

}  // namespace peakline::detail

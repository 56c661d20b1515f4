#pragma once

#include <cstdlib>
#include <filesystem>

namespace peakline::detail {

/// Where the CPU's sensors are looked for. A container may have the host's tree elsewhere.
[[nodiscard]] inline std::filesystem::path sysfs_root() {
  const char* named = std::getenv("PEAKLINE_SYSFS");
  return named != nullptr && *named != '\0' ? named : "/sys";
}

}  // namespace peakline::detail

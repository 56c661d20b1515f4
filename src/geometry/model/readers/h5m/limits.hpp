#pragma once

#include <cstdint>

namespace peakline::detail {

/// What reading a file may take: far more than a sound one of its size does.
struct H5mLimits {
  explicit H5mLimits(std::uintmax_t file_bytes)
      : table_bytes(64 * mebibyte + 256 * file_bytes),
        memory_bytes(4 * table_bytes),
        cpu_seconds(3 + 2 * file_bytes / mebibyte) {}

  static constexpr std::uintmax_t mebibyte = std::uintmax_t{1} << 20U;

  std::uintmax_t table_bytes;  ///< of one table, unpacked
  std::uintmax_t memory_bytes;
  std::uintmax_t cpu_seconds;
};

}  // namespace peakline::detail

#pragma once

#include <filesystem>
#include <peakline/device.hpp>

#include "cli/console.hpp"
#include "harness/tuning/search.hpp"

namespace peakline::detail {

/// Adds one device's tuned cases to its file, which keeps what other searches have found.
class TuningKeeper {
 public:
  TuningKeeper(const std::filesystem::path& folder, const DeviceRecord& device);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Throws Error now, before any work is spent, if the file could not be written.
  void require_writable() const;

  /// Replaces the file in one step. An old one that cannot be used is moved aside.
  void save(const TunedCase& tuned, Console& console) const;

 private:
  DeviceInfo device_;
  std::filesystem::path path_;
};

}  // namespace peakline::detail

#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace peakline::detail {

/// The limits that a container or a job scheduler puts on this process, in cgroup version 1 or 2.
/// A limit on any enclosing group counts too.
class ControlGroup {
 public:
  /// `root` is where /proc and /sys are found.
  explicit ControlGroup(const std::filesystem::path& root = "/");

  /// How many cores' worth of time the process may use.
  [[nodiscard]] std::optional<double> cpu_quota() const;

  /// How often it has been paused for using more.
  [[nodiscard]] long long times_throttled() const;

  [[nodiscard]] std::optional<std::size_t> memory_limit() const;

  /// The limit, less what is in use and cannot be reclaimed.
  [[nodiscard]] std::optional<std::size_t> memory_left() const;

 private:
  std::vector<std::filesystem::path> cpu_folders_;
  std::vector<std::filesystem::path> memory_folders_;
};

}  // namespace peakline::detail

#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/pinned.hpp"
#include "tuning/tuning_file.hpp"

namespace peakline::detail {

/// A device's tuning file, for look-ups from any thread. Whatever is wrong with the file leaves the
/// built-in values in force, with one warning on standard error.
class SavedShapes : Pinned {
 public:
  /// An empty `folder` holds nothing.
  SavedShapes(const std::filesystem::path& folder, const DeviceInfo& device);

  /// From `tuning_folder()`, read once in a process.
  [[nodiscard]] static const SavedShapes& of(const DeviceInfo& device);

  /// One of `values`, as saved for the nearest size and batch within a factor of four.
  [[nodiscard]] std::optional<unsigned> kernel_value(const Workload& workload,
                                                     std::string_view knob,
                                                     std::span<const unsigned> values) const;

  /// One of `values`, as saved for this very case of a user's benchmark.
  [[nodiscard]] std::optional<Value> axis_value(std::string_view benchmark, const Fields& axes,
                                                std::string_view axis,
                                                const std::vector<Value>& values) const;

 private:
  struct Entry {
    Workload workload;
    const Fields* shape;
  };

  [[nodiscard]] const Fields* nearest_shape(const Workload& workload) const;
  void warn(std::string_view problem) const;
  void warn_of_range(std::string_view name, std::string_view knob) const;

  std::string device_id_;
  std::filesystem::path path_;
  TuningFile file_;
  std::map<std::string_view, std::vector<Entry>> by_kernel_;
  mutable std::atomic<bool> has_warned_ = false;
};

}  // namespace peakline::detail

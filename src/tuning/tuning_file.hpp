#pragma once

// The file that `peakline tune` keeps for one kind of device and one driver.

#include <filesystem>
#include <peakline/benchmark/terms.hpp>
#include <peakline/detail/tuned.hpp>
#include <peakline/device.hpp>
#include <string>
#include <vector>

namespace peakline::detail {

inline constexpr int tuning_format_version = 1;

struct SavedShape {
  std::string name;  ///< of the benchmark
  Fields key;
  Fields shape;  ///< the knobs that differ from their built-in values
};

struct TuningFile {
  std::vector<SavedShape> kernels;     ///< the library's, by `key_of` a workload
  std::vector<SavedShape> benchmarks;  ///< users' tunable axes, by the case's other axes
};

[[nodiscard]] Fields key_of(const Workload& workload);

/// Views the name in `saved`. Throws InvalidArgument if `key_of` could not have given its key.
[[nodiscard]] Workload workload_of(const SavedShape& saved);

/// Replaces the entry of the same name and key, if there is one.
void keep(std::vector<SavedShape>& entries, SavedShape entry);

/// $PEAKLINE_TUNING, or a folder in the user's data folder. It is empty if tuning is off.
[[nodiscard]] std::filesystem::path tuning_folder();

/// In a folder for the kind of device, a file for the driver.
[[nodiscard]] std::filesystem::path tuning_path(const std::filesystem::path& folder,
                                                const DeviceInfo& device);

/// Throws InvalidArgument, saying why, if the file is damaged or was made for something else.
[[nodiscard]] TuningFile read_tuning(const std::filesystem::path& path, const DeviceInfo& device);

[[nodiscard]] std::string write_tuning(const TuningFile& file, const DeviceInfo& device);

}  // namespace peakline::detail

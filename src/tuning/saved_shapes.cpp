#include "tuning/saved_shapes.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <peakline/error.hpp>

#include "support/files.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

/// `tune` takes sizes that are 4 or 16 times apart.
constexpr double farthest_ratio = 4;

double ratio_between(std::size_t a, std::size_t b) {
  return static_cast<double>(std::max(a, b)) /
         static_cast<double>(std::max<std::size_t>(std::min(a, b), 1));
}

const Value* value_in(const Fields& shape, std::string_view knob) {
  const auto field = std::ranges::find(shape, knob, &Fields::value_type::first);
  return field == shape.end() ? nullptr : &field->second;
}

bool has_other_drivers(const std::filesystem::path& path) {
  std::error_code failure;
  for (std::filesystem::directory_iterator file(path.parent_path(), failure);
       file != std::filesystem::directory_iterator(); file.increment(failure)) {
    if (file->path().extension() == ".json") {
      return true;
    }
  }
  return false;
}

}  // namespace

SavedShapes::SavedShapes(const std::filesystem::path& folder, const DeviceInfo& device)
    : device_id_(device.id), path_(tuning_path(folder, device)) {
  if (folder.empty()) {
    return;
  }
  if (std::error_code unknown; !std::filesystem::exists(path_, unknown)) {
    if (has_other_drivers(path_)) {
      warn("it is missing, and the files beside it are stale: they are for other drivers");
    }
    return;
  }
  try {
    file_ = read_tuning(path_, device);
  } catch (const InvalidArgument& problem) {
    warn(problem.what());
  }
  for (const SavedShape& saved : file_.kernels) {
    by_kernel_[saved.name].push_back({.workload = workload_of(saved), .shape = &saved.shape});
  }
}

const SavedShapes& SavedShapes::of(const DeviceInfo& device) {
  static std::mutex mutex;
  // Never destroyed: a call may come from a destructor at exit.
  static auto& loaded = *new std::map<std::string, SavedShapes>;
  const std::scoped_lock lock(mutex);
  return loaded.try_emplace(device.id, tuning_folder(), device).first->second;
}

const Fields* SavedShapes::nearest_shape(const Workload& workload) const {
  const auto kernel = by_kernel_.find(workload.kernel);
  if (kernel == by_kernel_.end()) {
    return nullptr;
  }
  const Fields* nearest = nullptr;
  double least = farthest_ratio;
  for (const Entry& entry : kernel->second) {
    if (entry.workload.element_bytes != workload.element_bytes) {
      continue;
    }
    const double ratio = std::max(ratio_between(entry.workload.size, workload.size),
                                  ratio_between(entry.workload.batch, workload.batch));
    if (ratio <= least) {
      least = ratio;
      nearest = entry.shape;
    }
  }
  return nearest;
}

std::optional<unsigned> SavedShapes::kernel_value(const Workload& workload, std::string_view knob,
                                                  std::span<const unsigned> values) const {
  const Fields* shape = nearest_shape(workload);
  const Value* saved = shape == nullptr ? nullptr : value_in(*shape, knob);
  if (saved == nullptr) {
    return std::nullopt;
  }
  for (const unsigned value : values) {
    if (*saved == Value(std::int64_t{value})) {
      return value;
    }
  }
  warn_of_range(workload.kernel, knob);
  return std::nullopt;
}

std::optional<Value> SavedShapes::axis_value(std::string_view benchmark, const Fields& axes,
                                             std::string_view axis,
                                             const std::vector<Value>& values) const {
  const auto entry = std::ranges::find_if(file_.benchmarks, [&](const SavedShape& saved) {
    return saved.name == benchmark && std::ranges::is_permutation(saved.key, axes);
  });
  const Value* saved = entry == file_.benchmarks.end() ? nullptr : value_in(entry->shape, axis);
  if (saved == nullptr) {
    return std::nullopt;
  }
  if (std::ranges::count(values, *saved) == 0) {
    warn_of_range(benchmark, axis);
    return std::nullopt;
  }
  return *saved;
}

void SavedShapes::warn(std::string_view problem) const {
  if (!has_warned_.exchange(true)) {
    const std::string warning =
        fmt::format("peakline: using built-in launch shapes in place of '{}': {}; tune {} again",
                    path_.string(), problem, device_id_);
    static_cast<void>(write_all(STDERR_FILENO, single_line(warning) + '\n'));
  }
}

void SavedShapes::warn_of_range(std::string_view name, std::string_view knob) const {
  if (!has_warned_) {
    warn(fmt::format("its {} for {} is out of range", knob, name));
  }
}

}  // namespace peakline::detail

#include "cli/tuning_keeper.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <peakline/error.hpp>

#include "cli/output_file.hpp"
#include "runtime/device_id.hpp"
#include "support/pinned.hpp"
#include "support/text.hpp"
#include "tuning/tuning_file.hpp"

namespace peakline::detail {
namespace {

/// Keeps two searches on like devices from dropping each other's shapes. Where the file system has
/// no locks, the file is still whole.
class FolderLock : Pinned {
 public:
  explicit FolderLock(const std::filesystem::path& folder)
      : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    flock(descriptor_, LOCK_EX);
  }
  ~FolderLock() { close(descriptor_); }

 private:
  int descriptor_;
};

/// What names a tuning file. The supervisor has only a worker's record of the device.
DeviceInfo tuning_identity(const DeviceRecord& record) {
  const auto fact = [&](std::string_view name) {
    const Value* value = find(record.facts, name);
    return value == nullptr ? "" : to_text(*value);
  };
  DeviceInfo device;
  device.backend = backend_of_id(record.id);
  device.name = record.name;
  device.architecture = fact("architecture");
  device.driver = fact("driver");
  device.compute_units = parse_number<unsigned>(fact("compute_units")).value_or(0);
  return device;
}

}  // namespace

TuningKeeper::TuningKeeper(const std::filesystem::path& folder, const DeviceRecord& device)
    : device_(tuning_identity(device)), path_(tuning_path(folder, device_)) {}

void TuningKeeper::require_writable() const {
  std::error_code failure;
  if (std::filesystem::create_directories(path_.parent_path(), failure); failure) {
    throw Error(fmt::format("cannot write '{}': {}; PEAKLINE_TUNING names another folder",
                            path_.string(), failure.message()));
  }
  detail::require_writable(path_);
}

void TuningKeeper::save(const TunedCase& tuned, Console& console) const {
  const FolderLock lock(path_.parent_path());
  TuningFile file;
  try {
    if (std::filesystem::exists(path_)) {
      file = read_tuning(path_, device_);
    }
  } catch (const InvalidArgument& /*problem*/) {
    const std::string old = path_.string() + ".old";
    std::filesystem::rename(path_, old);
    console.notice(fmt::format("the unusable tuning file is now '{}'", old));
  }
  const bool is_kernel = !tuned.workload.empty();
  keep(is_kernel ? file.kernels : file.benchmarks,
       {.name = tuned.best.benchmark,
        .key = is_kernel ? tuned.workload : tuned.best.axes,
        .shape = tuned.shape});
  OutputFile output(path_, console);
  output.write(write_tuning(file, device_));
  output.finish();
}

}  // namespace peakline::detail

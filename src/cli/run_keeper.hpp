#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "results/repeats.hpp"
#include "results/store/store.hpp"

namespace peakline::detail {

/// Gathers a run while it is measured, and saves each case as it ends. A store that fails never
/// stops the measuring.
class RunKeeper {
 public:
  /// Throws Error, before any work is spent, if the user named a store that cannot be written.
  RunKeeper(Run started, const RunOptions& options, Console& console);

  /// The last record given for a device stands.
  void add(const DeviceRecord& device, const std::vector<Result>& results);

  [[nodiscard]] const std::vector<Result>& results() const { return merger_.merged(); }
  [[nodiscard]] Run run() const;

  /// Saves the whole run in the store, or else in a file, and says where. Returns false if the
  /// user named the store and it failed.
  [[nodiscard]] bool finish(const Run& run);

 private:
  void stop_saving(const std::string& cause);
  void rescue(const Run& run) const;

  const RunOptions* options_;
  Console* console_;
  Store store_;
  bool is_saving_;
  Run heading_;
  RepeatMerger merger_;
};

}  // namespace peakline::detail

#pragma once

#include <optional>

#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/run_keeper.hpp"
#include "results/store/resolve.hpp"
#include "support/pinned.hpp"

namespace peakline::detail {

/// Judges a run that has been measured, and writes it wherever the user asked.
class RunEnding : Pinned {
 public:
  /// Throws Error, before any work is spent, for a file that could not be written or a reference
  /// that cannot be read.
  RunEnding(const RunOptions& options, Console& console);

  /// Gives the exit status. Throws Interrupted, after all that was measured is safe.
  [[nodiscard]] int end(Run run, RunKeeper& keeper);

 private:
  const RunOptions* options_;
  Console* console_;
  Outputs outputs_;
  std::optional<ResolvedRun> reference_;
  Run run_;
};

}  // namespace peakline::detail

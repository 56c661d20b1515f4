#pragma once

// What a RUN on the command line stands for.

#include <cstdint>
#include <string>
#include <vector>

#include "results/store/store.hpp"

namespace peakline::detail {

struct ResolvedRun {
  Run run;
  std::int64_t number = 0;  ///< in the store; 0 for a run from a file
  std::string name;         ///< for headings: "run 12", "run 12 (main)" or the file
};

/// The reference run or stored run of this name (see Store::find), or the runs in this file of any
/// format; at least one. Throws InvalidArgument if it is none of those.
[[nodiscard]] std::vector<ResolvedRun> resolve_runs(const Store& store, const std::string& name);

/// Throws InvalidArgument if the store has no run of this name.
[[nodiscard]] std::int64_t resolve_stored_run(const Store& store, const std::string& name);

}  // namespace peakline::detail

#pragma once

#include "cli/commands.hpp"
#include "cluster/launcher.hpp"
#include "harness/catalog.hpp"

namespace peakline::detail {

/// `run` as one of several ranks. Rank 0 prints and saves the run, and has its exit status.
[[nodiscard]] int run_as_rank(const Launch& launch, const RunOptions& options,
                              const Catalog& catalog, Console& console);

}  // namespace peakline::detail

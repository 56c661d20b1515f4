#pragma once

// Verdicts on a run's devices. docs/clusters.md has the rules. A tolerance is a share, such as 0.1.

#include <string>

#include "results/record.hpp"

namespace peakline::detail {

inline constexpr double default_tolerance = 0.1;

namespace flag {
inline constexpr std::string_view slow = "slow";
}

/// The kind of finding for a rank that ended early, and the error of the devices that it had.
inline constexpr const char* lost_rank_finding = "lost_rank";
inline constexpr const char* lost_with_its_rank = "its rank ended early";

inline constexpr const char* missing_gpus_finding = "missing_gpus";

/// Names each node that has fewer GPU devices than the median one.
void name_nodes_short_of_gpus(Run& run);

/// Fails each node that has fewer GPUs on this back end than the median node of `reference`.
void fail_nodes_short_of_gpus(const Run& reference, const std::string& reference_name,
                              std::string_view back_end, Run& run);

/// Adds every finding that needs only the run itself. In a run on several ranks, it flags the
/// results that are `slow` among their like.
void judge_run(Run& run, double tolerance);

/// Passes or fails each device against the median of its model in `reference`.
void judge_against(const Run& reference, const std::string& reference_name, double tolerance,
                   Run& run);

}  // namespace peakline::detail

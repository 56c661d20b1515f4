#pragma once

// What `runs`, `compare` and `history` show.

#include <span>
#include <string>
#include <vector>

#include "report/tracking/passage.hpp"
#include "results/compare/comparison.hpp"
#include "results/store/resolve.hpp"

namespace peakline::detail {

[[nodiscard]] Table run_list_table(std::span<const ListedRun> runs);
[[nodiscard]] Table reference_list_table(std::span<const ListedRun> references);
[[nodiscard]] std::string run_list_json(std::span<const ListedRun> runs);

/// Runs that were compared with the first of them.
struct ComparedRuns {
  std::vector<ResolvedRun> runs;
  std::vector<Comparison> comparisons;  ///< one for each of the others
  double threshold = 0;
  bool is_strict = false;
};

[[nodiscard]] std::string comparison_text(const ComparedRuns& compared, Colour colour);
[[nodiscard]] std::string comparison_markdown(const ComparedRuns& compared);
[[nodiscard]] std::string comparison_json(const ComparedRuns& compared);

struct MarkedHistory {
  CaseHistory history;
  std::vector<LevelChange> changes;

  /// Above 1 the new level is better.
  [[nodiscard]] double speed_ratio(const LevelChange& change) const {
    return history.scale.better == Better::lower ? 1 / change.ratio : change.ratio;
  }
};

[[nodiscard]] std::vector<Passage> history_passages(std::span<const MarkedHistory> histories);
[[nodiscard]] std::string history_json(std::span<const MarkedHistory> histories);

/// "726 us", "3040 GB/s", "12.5 frames per second"
[[nodiscard]] std::string value_on_scale(double value, const FigureScale& scale);

/// The axes, and the mode unless it is cold.
[[nodiscard]] std::string case_with_mode(const CaseKey& key);

/// Nothing for our own.
[[nodiscard]] std::string other_implementation(const CaseKey& key);

}  // namespace peakline::detail

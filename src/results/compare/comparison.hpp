#pragma once

// Which cases of a run are faster or slower than in a baseline. docs/comparing.md has the method.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "results/history.hpp"
#include "results/record.hpp"

namespace peakline::detail {

enum class Verdict : std::uint8_t {
  slower,
  faster,
  same,
  undecided,
  broken,      ///< the baseline has a figure, and the candidate is wrong or failed
  missing,     ///< only the baseline has a figure
  added,       ///< only the candidate has one
  unmeasured,  ///< neither has
};

/// Why a case is undecided.
enum class Doubt : std::uint8_t { none, few_samples, contended, wide_interval, unlike_hosts };

/// What showed how much a figure moves between runs of the same code.
enum class DriftSource : std::uint8_t { assumed, cases, repeats, history };

/// Above 1 the candidate is better. The intervals of all cases hold together 95 times in 100.
struct SpeedRatio {
  double value = 1;
  double low = 1;
  double high = 1;
};

struct CaseComparison {
  CaseKey key;
  std::string device_id;
  bool gates = true;  ///< false for a peer
  Verdict verdict = Verdict::undecided;
  Doubt doubt = Doubt::none;
  std::string reason;  ///< why there is no ratio
  FigureScale scale;
  double baseline = 0;  ///< on the scale, where there is a ratio
  double candidate = 0;
  std::optional<SpeedRatio> ratio;
  DriftSource drift_source = DriftSource::assumed;
};

struct MachineDifference {
  std::string fact;
  std::string baseline;
  std::string candidate;
};

struct Comparison {
  std::vector<CaseComparison> cases;
  std::vector<MachineDifference> differences;

  // These count only the cases that gate.
  [[nodiscard]] std::size_t count(Verdict verdict) const;
  [[nodiscard]] std::size_t ratio_count() const;
  [[nodiscard]] std::optional<double> geometric_mean() const;
  [[nodiscard]] bool has_common_case() const;
  [[nodiscard]] bool fails(bool is_strict) const;
};

/// Gives each case's figures in other runs than the candidate, oldest first.
using HistorySource =
    std::function<std::vector<std::vector<HistoryPoint>>(std::span<const CaseKey> cases)>;

/// `threshold` is the least change that counts, as a share. `history` may be empty.
[[nodiscard]] Comparison compare_runs(const Run& baseline, const Run& candidate, double threshold,
                                      const HistorySource& history);

[[nodiscard]] std::string_view name_of(Verdict verdict);
[[nodiscard]] std::string_view name_of(Doubt doubt);
[[nodiscard]] std::string_view name_of(DriftSource source);

}  // namespace peakline::detail

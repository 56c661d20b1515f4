#pragma once

// What two results of one case say by themselves. Changes are logarithms, and positive when the
// candidate is worse; variances are of such a change.

#include <cstdint>
#include <span>

#include "results/compare/comparison.hpp"
#include "results/statistics.hpp"

namespace peakline::detail {

/// How much the samples say of their own scatter.
enum class Sampling : std::uint8_t {
  enough,
  unknown,  ///< another tool's one figure, which may be a mean of many calls
  too_few,  ///< one or two calls
};

struct CaseEvidence {
  double change = 0;
  double sampling_variance = 0;
  Sampling sampling = Sampling::enough;
  VarianceEstimate repeats;
  VarianceEstimate history;
  double baseline_slowdown = 0;  ///< the most that waiting for a CPU can have added
  double candidate_slowdown = 0;

  [[nodiscard]] bool is_contended() const { return baseline_slowdown + candidate_slowdown > 0; }
};

/// Both results have a value on the scale.
[[nodiscard]] CaseEvidence gather_evidence(const Result& baseline, const Result& candidate,
                                           const FigureScale& scale);

/// From the steps between runs: between those of one commit and label, if there are enough.
[[nodiscard]] VarianceEstimate drift_in_history(std::span<const HistoryPoint> points,
                                                const FigureScale& scale);

}  // namespace peakline::detail

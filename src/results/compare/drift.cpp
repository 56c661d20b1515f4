#include "results/compare/drift.hpp"

#include <algorithm>
#include <cmath>

namespace peakline::detail {
namespace {

constexpr double family_tail = 0.025;
constexpr double equivalence_tail = 0.05;
constexpr std::size_t fewest_cases_for_spread = 5;

/// Evidence with fewer degrees of freedom is made up to this many by `assumed_drift`.
constexpr double least_freedom = 6;

// Standard deviations of a change.
constexpr double least_drift = 0.004;      // rounded figures can agree by chance
constexpr double likely_most_drift = 0.1;  // unless the samples scatter too

/// What drift may do to all of a device's cases at once, without repeats or a history.
constexpr double least_common_shift = 0.05;

/// On an idle GPU whose cases agree to 0.3%, an odd one still moves by nearly this much from one
/// process to the next. Only its repeats or its history can rule that out.
constexpr double lone_case_shift = 0.04;

double squared(double value) { return value * value; }

/// What the cases of a device say together. Contended ones are left out.
struct DeviceEvidence {
  std::vector<double> changes;
  double common_shift = 0;
  double typical_sampling = 0;
  VarianceEstimate spread;
  VarianceEstimate typical_own;  ///< of the cases with repeats or a history, as a prior for each
};

VarianceEstimate own_drift(const CaseEvidence& evidence) {
  return pooled(evidence.repeats, evidence.history);
}

/// Its degrees of freedom are many if the cases' drifts differ no more than chance would have them,
/// and few if they do (empirical Bayes, by the moments of their logarithms).
VarianceEstimate typical_drift(const std::vector<VarianceEstimate>& drifts) {
  if (drifts.empty()) {
    return {};
  }
  std::vector<double> unbiased;
  std::vector<double> logs;
  std::vector<double> chance;
  double freedom = 0;
  for (const VarianceEstimate& own : drifts) {
    // The median of a variance estimate is this share of its mean.
    unbiased.push_back(own.variance / std::pow(1 - 2 / (9 * own.freedom), 3));
    logs.push_back(std::log(std::max(own.variance, squared(least_drift))));
    chance.push_back(2 / own.freedom + 2 / squared(own.freedom));
    freedom += own.freedom / 2;
  }
  const double unlikeness = std::clamp(sample_variance(logs).variance - mean(chance), 0.05, 0.5);
  return {.variance = median(unbiased),
          .freedom = std::min(2 / unlikeness, freedom - drifts[0].freedom / 2)};
}

DeviceEvidence device_evidence(std::span<const CaseEvidence> cases, bool is_same_model) {
  std::vector<double> changes;
  std::vector<double> samplings;
  std::vector<VarianceEstimate> own_drifts;
  for (const CaseEvidence& evidence : cases) {
    if (evidence.is_contended()) {
      continue;
    }
    changes.push_back(evidence.change);
    samplings.push_back(evidence.sampling_variance);
    if (const VarianceEstimate own = own_drift(evidence); own.freedom > 0) {
      own_drifts.push_back(own);
    }
  }
  DeviceEvidence device;
  device.changes = changes;
  device.typical_own = typical_drift(own_drifts);
  if (is_same_model && changes.size() >= fewest_cases_for_spread) {
    device.typical_sampling = median(samplings);
    device.spread = robust_variance(changes);
    // Less its standard error, which the cases' own intervals cover.
    const double shift = median(changes);
    const double error =
        std::sqrt(1.5 * device.spread.variance / static_cast<double>(changes.size()));
    device.common_shift = shift - std::clamp(shift, -error, error);
    // A spread that nothing else bears out comes from real changes in many cases.
    const double most = own_drifts.empty()
                            ? std::max(squared(likely_most_drift), 64 * device.typical_sampling)
                            : 9 * std::max(device.typical_own.variance, squared(least_drift));
    device.spread.variance = std::min(device.spread.variance, most);
  }
  return device;
}

VarianceEstimate drift_from_own(const VarianceEstimate& own, const DeviceEvidence& device) {
  const double typical = std::max(device.typical_own.variance, squared(least_drift));
  const bool stands_out = own.variance > typical * (1 + 4 * std::sqrt(2 / own.freedom));
  VarianceEstimate drift = stands_out ? own : pooled(own, device.typical_own);
  // Repeats follow each other closely and a history may be of calmer days, so a spread across the
  // cases that is clearly wider raises them all.
  drift.variance = std::max(drift.variance, squared(least_drift)) *
                   std::max(1.0, device.spread.variance / (1.3 * typical));
  return drift;
}

/// A slow case must not widen its own interval. Among many it cannot, and a few need them all.
double spread_of_others(const CaseEvidence& evidence, const DeviceEvidence& device) {
  const std::size_t count = device.changes.size();
  if (evidence.is_contended() || count < 2 * fewest_cases_for_spread || count > 100) {
    return device.spread.variance;
  }
  std::vector<double> others = device.changes;
  others.erase(std::ranges::find(others, evidence.change));
  return std::min(robust_variance(others).variance, device.spread.variance);
}

/// A case whose samples scatter more than is typical drifts more too.
VarianceEstimate drift_from_spread(const CaseEvidence& evidence, const DeviceEvidence& device) {
  const double excess = std::max(0.0, evidence.sampling_variance - 2.5 * device.typical_sampling);
  return {.variance = spread_of_others(evidence, device) + 2 * excess,
          .freedom = device.spread.freedom};
}

DriftSource source_of(const CaseEvidence& evidence, const DeviceEvidence& device) {
  if (own_drift(evidence).freedom > 0) {
    return evidence.history.freedom > evidence.repeats.freedom ? DriftSource::history
                                                               : DriftSource::repeats;
  }
  return device.spread.freedom > 0 ? DriftSource::cases : DriftSource::assumed;
}

/// Large drift comes from interference, whose tails are far heavier than a normal distribution's.
/// Between runs on a shared CPU, one change in twenty was over five times the median.
double freedom_for_tails(const VarianceEstimate& drift) {
  constexpr double heaviest = 4;
  constexpr double heaviest_from = 0.035;
  const double freedom = heaviest * squared(squared(heaviest_from) / drift.variance);
  return std::min(drift.freedom, std::max(heaviest, freedom));
}

ChangeBounds bound_change(const CaseEvidence& evidence, const DeviceEvidence& device,
                          std::size_t case_count) {
  const VarianceEstimate own = own_drift(evidence);
  VarianceEstimate drift =
      own.freedom > 0 ? drift_from_own(own, device) : drift_from_spread(evidence, device);
  drift = pooled(drift, {.variance = 2 * squared(assumed_drift) + 4 * evidence.sampling_variance,
                         .freedom = std::max(0.0, least_freedom - drift.freedom)});
  drift.variance = std::max({drift.variance, evidence.sampling_variance, squared(least_drift)});
  const double deviation = std::sqrt(drift.variance);
  const double freedom = freedom_for_tails(drift) + 1e-9;
  constexpr double widest = 20;  // as good as unbounded, and its exponential is finite
  const double half = std::clamp(
      deviation * student_quantile(family_tail / static_cast<double>(case_count), freedom),
      own.freedom > 0 ? 0 : lone_case_shift, widest);

  // A shift of every case may be the machine's or the code's. The bounds cover both readings, up
  // to what drift could do.
  const double most_shift =
      std::max(3 * std::sqrt(device.spread.variance), own.freedom > 0 ? 0 : least_common_shift);
  const double stretch =
      std::min(std::abs(device.common_shift), std::hypot(half, most_shift) - half);
  const double below = evidence.candidate_slowdown + (device.common_shift > 0 ? stretch : 0);
  const double above = evidence.baseline_slowdown + (device.common_shift < 0 ? stretch : 0);
  return {.low = evidence.change - half - below,
          .high = evidence.change + half + above,
          .furthest = std::max(evidence.candidate_slowdown - evidence.change,
                               evidence.baseline_slowdown + evidence.change) +
                      deviation * student_quantile(equivalence_tail, freedom),
          .source = source_of(evidence, device)};
}

}  // namespace

std::vector<ChangeBounds> bound_changes(std::span<const CaseEvidence> cases, std::size_t case_count,
                                        bool is_same_model) {
  const DeviceEvidence device = device_evidence(cases, is_same_model);
  std::vector<ChangeBounds> bounds(cases.size());
  std::ranges::transform(cases, bounds.begin(), [&](const CaseEvidence& evidence) {
    return bound_change(evidence, device, case_count);
  });
  return bounds;
}

}  // namespace peakline::detail

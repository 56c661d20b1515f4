#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "harness/measure.hpp"
#include "harness/tuning/search.hpp"

namespace peakline::detail {

/// Searches the shapes of one device's cases, each of which has one implementation.
class CaseTuner {
 public:
  /// Shapes that killed an earlier worker, by label, and why.
  using Failures = std::map<std::string, std::string>;

  /// `bench.rule` is for the search.
  CaseTuner(Bench bench, const StoppingRule& confirming_rule)
      : bench_(std::move(bench)), confirming_rule_(confirming_rule) {}

  /// Gives nothing if the case has no knobs, or if an earlier case's shape serves it too.
  [[nodiscard]] std::optional<TunedCase> tune(const PlannedCase& planned, const Failures& failures);

 private:
  [[nodiscard]] TunedCase tune_axes(const PlannedCase& planned, const Failures& failures) const;
  [[nodiscard]] std::optional<TunedCase> tune_kernel(const PlannedCase& planned,
                                                     const Failures& failures,
                                                     const MeasureOpenCase& measure);
  [[nodiscard]] Result blank_result(const PlannedCase& planned, const Fields& shape,
                                    const Failures& failures) const;
  [[nodiscard]] const StoppingRule& rule_of(SearchStage stage) const {
    return stage == SearchStage::search ? bench_.rule : confirming_rule_;
  }

  Bench bench_;
  StoppingRule confirming_rule_;
  std::set<std::pair<std::string, Fields>> tuned_workloads_;
};

}  // namespace peakline::detail

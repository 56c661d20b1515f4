#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/request.hpp"
#include "harness/sampling.hpp"
#include "harness/selection.hpp"
#include "harness/sensors/energy_plan.hpp"
#include "harness/timers/timer.hpp"
#include "results/record.hpp"

namespace peakline::detail {

/// What stays the same from one case of a device to the next.
struct Bench {
  Device device;
  Timer* timer = nullptr;
  Mode mode = Mode::cold;
  Effort effort = Effort::normal;
  StoppingRule rule;
  std::function<void(const std::string& implementation)> on_step;
  std::function<void(const std::string& reason)> on_fault;
  std::function<void()> before_samples = nullptr;
  std::optional<CaseLoad> load = std::nullopt;  ///< of the case that is being measured
};

struct Measurement {
  std::vector<Result> results;
  Work work;
};

/// The case's results, identified but not yet measured.
[[nodiscard]] std::vector<Result> blank_results(const PlannedCase& planned, const Bench& bench);

/// Sets the case up, samples its implementations in turn, and checks each one's output. What one of
/// them throws costs the others nothing. Those in `failures` are not run, and fail with that
/// reason.
[[nodiscard]] Measurement measure_case(const PlannedCase& planned, const Bench& bench,
                                       const std::map<std::string, std::string>& failures = {});

/// Fills in a blank result for each implementation, but for those that are already rejected.
using MeasureOpenCase = std::function<void(const std::vector<ImplementationSpec>&,
                                           const StoppingRule&, std::vector<Result>&)>;

/// Sets the case up once, for `use` to measure as often as it needs. If that fails `use` is not
/// called, and the result's status and reason say so.
[[nodiscard]] Result with_open_case(PlannedCase planned, Bench bench,
                                    const std::function<void(const MeasureOpenCase&)>& use);

}  // namespace peakline::detail

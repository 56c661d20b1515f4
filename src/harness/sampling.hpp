#pragma once

// When to stop taking samples, and what they add up to. It knows no device and no clock.

#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "harness/request.hpp"
#include "results/record.hpp"

namespace peakline::detail {

struct Sample {
  double seconds = 0;
  double wall_seconds = 0;
  bool throttled = false;
  double waiting = 0;  ///< the share of it that threads waited for a CPU
};

struct StoppingRule {
  std::size_t exact_samples = 0;  ///< if not zero, nothing else counts
  std::size_t samples_to_converge = 0;
  std::size_t most_samples = 0;
  double relative_error = 0;
  double seconds = 0;
};

[[nodiscard]] StoppingRule stopping_rule(const Method& method, Effort effort);

/// Gives the next sample, or nothing if the implementation has failed and drops out.
using SampleSource = std::function<std::optional<Sample>()>;

/// Takes a sample from each source in turn, until every median is tight or time is up. Each source
/// that lasts gives enough samples for an interval, however long they take.
[[nodiscard]] std::vector<std::vector<Sample>> sample_in_turn(
    const std::vector<SampleSource>& sources, const StoppingRule& rule,
    const std::function<double()>& seconds_now);

struct Summary {
  Seconds seconds;
  std::string_view stopped;  ///< "converged", "time" or "samples"
  bool is_throttled = false;
  double waiting = 0;  ///< the median of the samples that count
};

/// Throttled samples are kept and marked. They count only if they are most of the samples or leave
/// too few others, and then the
/// summary is throttled. `samples` is not empty.
[[nodiscard]] Summary summarise(const std::vector<Sample>& samples, const StoppingRule& rule);

}  // namespace peakline::detail

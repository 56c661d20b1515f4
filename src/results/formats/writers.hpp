#pragma once

// Files for other tools' viewers and compare scripts.

#include <string>
#include <vector>

#include "results/record.hpp"

namespace peakline::detail {

/// Whether nvbench's and Google Benchmark's formats, which hold only times, can hold its figure.
[[nodiscard]] inline bool has_time(const Result& result) {
  return result.seconds && result.seconds->median > 0 && result.seconds->mean > 0;
}

/// The samples behind the figure: without the throttled ones, unless the figure is marked so.
[[nodiscard]] std::vector<double> counted_samples(const Result& result);

/// The standard deviation of those samples, or as a tool gave it; 0 if unknown.
[[nodiscard]] double time_deviation(const Result& result);

/// A result with no time is a skipped state.
[[nodiscard]] std::string write_nvbench(const Run& run);

/// A result with no time is left out, since a row of zeros would spoil the script's mean.
[[nodiscard]] std::string write_gbench(const Run& run);

[[nodiscard]] std::string write_phoronix(const std::vector<Run>& runs);

}  // namespace peakline::detail

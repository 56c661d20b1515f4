#pragma once

// The rows of a baseline's tables, before they are put in words.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "report/report.hpp"
#include "report/survey/survey.hpp"

namespace peakline::detail::report {

/// An implementation on some hardware, in one case.
struct SpeedUp {
  std::string implementation;
  std::size_t setup = 0;
  std::optional<Reading> reading;    ///< the newest; empty if it has not been measured
  std::optional<Reading> reference;  ///< what it is divided by
  std::optional<double> ratio;

  [[nodiscard]] bool is_reference() const {
    return reading && reference && reading->result == reference->result;
  }
};

struct CaseSpeedUps {
  const CaseReadings* readings;
  std::vector<SpeedUp> rows;  ///< the same in each case of a benchmark, the baseline's first
};

/// Every case of the benchmark, or none if the baseline has no result in it.
[[nodiscard]] std::vector<CaseSpeedUps> speed_ups_of(const Survey& survey, const Topic& topic,
                                                     const Baseline& baseline);

}  // namespace peakline::detail::report

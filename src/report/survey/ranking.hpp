#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "report/survey/survey.hpp"

namespace peakline::detail::report {

/// A case that the overview shows. The vectors have an element for each set-up.
struct Headline {
  const Topic* topic = nullptr;
  const CaseReadings* readings = nullptr;
  std::vector<std::optional<Reading>> leads;
  std::vector<std::optional<double>> shares;  ///< of the best lead
};

struct Rank {
  std::size_t setup = 0;
  double mean_share = 0;  ///< geometric
  std::size_t wins = 0;
};

struct Ranking {
  std::vector<Headline> headlines;
  bool has_every_case = true;  ///< or else one of each benchmark
  std::size_t common = 0;      ///< headlines that all the ranked set-ups have; only these count
  std::vector<Rank> ranks;     ///< best first; empty unless two set-ups have a case in common
};

[[nodiscard]] Ranking rank_setups(const Survey& survey);

}  // namespace peakline::detail::report

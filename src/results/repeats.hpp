#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "results/record.hpp"

namespace peakline::detail {

/// Makes one result of each case and implementation that was measured in several processes.
///
/// The repeat with the middle rate stands for them (the slower of two), its interval is widened to
/// cover the others', and all are kept in `repeats`. A fault in any repeat is the result.
/// The laps of a soak are added up instead.
class RepeatMerger {
 public:
  /// Gives the place in `merged()` that it changed.
  std::size_t add(Result result);

  [[nodiscard]] const std::vector<Result>& merged() const { return merged_; }

 private:
  std::map<std::tuple<std::string, std::string, Fields, std::string>, std::size_t> place_of_;
  std::vector<std::vector<Result>> groups_;
  std::vector<Result> merged_;
};

}  // namespace peakline::detail

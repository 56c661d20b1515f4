#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "results/formats/json_view.hpp"
#include "results/record.hpp"
#include "results/repeats.hpp"

namespace peakline::detail {

/// The values of a report's `end`, beside which anything is an error.
inline constexpr const char* rank_finished = "finished";
inline constexpr const char* rank_interrupted = "interrupted";

/// Makes one run of the ranks' reports, whether they come over a link or from their spools.
class Gathering {
 public:
  explicit Gathering(std::size_t ranks) : count_(ranks) {}

  /// Gives the rank that sent it. Throws InvalidArgument if it is damaged.
  std::size_t hear(const JsonView& report);

  /// Empty until the rank has been heard.
  [[nodiscard]] std::string host_of(std::size_t rank) const;

  /// It has a finding for each rank that has not finished, and no other yet.
  [[nodiscard]] Run run() const;

 private:
  struct RankRecord {
    Run heading;  ///< with its devices
    RepeatMerger results;
    std::string activity;
    std::optional<std::string> end;
  };

  [[nodiscard]] static std::optional<std::string> fault_of(const RankRecord& rank,
                                                           bool any_finished);

  std::size_t count_;
  std::map<std::size_t, RankRecord> ranks_;
};

}  // namespace peakline::detail

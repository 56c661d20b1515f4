#pragma once

// A run's results, gathered over the devices of each model.

#include <cstddef>
#include <string>
#include <tuple>
#include <vector>

#include "results/record.hpp"

namespace peakline::detail {

/// One case by one implementation. It points into the run.
struct Spread {
  const Result* first = nullptr;
  std::vector<const Result*> measured;  ///< slowest first
  std::vector<const Result*> faulty;    ///< wrong or failed
  std::size_t skipped = 0;

  /// Of two in the middle, the faster. Something was measured.
  [[nodiscard]] const Result& median() const { return *measured[measured.size() / 2]; }
  [[nodiscard]] double total_rate() const;
};

struct DeviceModel {
  std::string name;
  std::vector<const DeviceRecord*> devices;
  std::vector<Spread> spreads;
};

/// Whether CPUs that ran with different numbers of threads count as different models.
enum class ThreadCounts : bool { apart, together };

[[nodiscard]] std::vector<DeviceModel> spreads_by_model(const Run& run,
                                                        ThreadCounts threads = ThreadCounts::apart);

using SpreadKey = std::tuple<std::string, std::string, std::string, std::string>;
[[nodiscard]] SpreadKey spread_key(const Result& result);

/// 0.5 if `result` is half as fast; 0 if the two cannot be compared.
[[nodiscard]] double speed_against(const Result& result, const Result& other);

/// "scan i32 2^28", and the implementation if it is not ours.
[[nodiscard]] std::string result_title(const Result& result);

}  // namespace peakline::detail

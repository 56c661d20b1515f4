#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "harness/measure.hpp"

namespace peakline::detail {

/// States results as shares of their device's limits.
///
/// A limit is the best checked rate of a peak benchmark's quick case, which is its large size.
class Limits {
 public:
  /// `measure_briefly` is called once for each peak that is needed and that the run has not
  /// measured.
  Limits(const Catalog& catalog, DeviceInfo device,
         std::function<Measurement(const PlannedCase&)> measure_briefly);

  /// Gives each checked result its limit and its job's bytes and flops, and flags a rate that the
  /// hardware is not rated for.
  void apply(const PlannedCase& planned, Measurement& measurement);

 private:
  using Key = std::pair<std::string, Fields>;

  /// The least time that a job can take, and the peak that says so.
  struct Bound {
    double seconds = 0;
    std::string of;
    Rate peak;
  };

  [[nodiscard]] Bound rated_bound(const Work& work) const;
  [[nodiscard]] Bound measured_bound(const Work& work);
  [[nodiscard]] Bound arithmetic_bound(const Work& work);
  [[nodiscard]] double peak_rate(const std::string& benchmark, const std::string& type);

  const Catalog* catalog_;
  DeviceInfo device_;
  std::function<Measurement(const PlannedCase&)> measure_briefly_;
  std::map<Key, double> best_rates_;
};

}  // namespace peakline::detail

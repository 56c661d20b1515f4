#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "results/repeats.hpp"
#include "results/statistics.hpp"

namespace peakline::test {

/// Makes runs of the benchmarks "b0", "b1" and so on. Each deviation is a share of the time.
struct SimulatedMachine {
  std::size_t cases = 30;
  std::size_t samples = 15;
  std::size_t repeats = 1;
  double noise = 0.02;        ///< of each sample
  double drift = 0.01;        ///< of each case, from process to process
  double common_drift = 0;    ///< of all cases at once, from run to run
  std::mt19937_64 random{1};  // NOLINT(*-random-generator-seed): the same runs every time

  static constexpr std::size_t cases_of_a_benchmark = 20;

  /// The first cases take `slowdowns` times as long.
  detail::Run run(const std::vector<double>& slowdowns = {}) {
    detail::Run made;
    made.id = std::to_string(random());
    made.system = {{"host", "a host"}};
    made.devices.emplace_back().id = "cpu";
    made.devices[0].name = "A CPU";
    const double common = scatter(common_drift);
    detail::RepeatMerger merger;
    for (std::size_t step = 0; step < repeats * cases; ++step) {
      const std::size_t index = step % cases;
      const double slowdown = index < slowdowns.size() ? slowdowns[index] : 1;
      merger.add(measure(index, 1e-3 * slowdown * common * scatter(drift)));
    }
    made.results = merger.merged();
    return made;
  }

  double scatter(double deviation) {
    return std::exp(deviation * std::normal_distribution<double>()(random));
  }

  detail::Result measure(std::size_t index, double time) {
    detail::Result result;
    result.benchmark.append("b").append(std::to_string(index / cases_of_a_benchmark));
    result.device = "cpu";
    result.axes = {{"type", "i32"},
                   {"size", static_cast<std::int64_t>(index % cases_of_a_benchmark)}};
    result.implementation = "peakline";
    result.mode = "cold";
    result.verified = true;
    detail::Seconds& seconds = result.seconds.emplace();
    for (std::size_t i = 0; i < samples; ++i) {
      seconds.samples.push_back(time * scatter(noise));
    }
    const detail::MedianEstimate estimate = detail::estimate_median(seconds.samples);
    seconds.median = seconds.mean = estimate.median;
    seconds.ci_low = estimate.low;
    seconds.ci_high = estimate.high;
    result.rate = {.value = 1e6 / seconds.median, .unit = "items/s"};
    return result;
  }
};

}  // namespace peakline::test

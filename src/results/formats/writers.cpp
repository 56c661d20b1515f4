#include "results/formats/writers.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "results/statistics.hpp"

namespace peakline::detail {

std::vector<double> counted_samples(const Result& result) {
  if (!result.seconds) {
    return {};
  }
  const Seconds& seconds = *result.seconds;
  const std::set<std::size_t> throttled(seconds.throttled.begin(), seconds.throttled.end());
  const bool counts_all = std::ranges::count(result.flags, flag::throttled) != 0;
  std::vector<double> samples;
  for (std::size_t i = 0; i < seconds.samples.size(); ++i) {
    if (counts_all || !throttled.contains(i)) {
      samples.push_back(seconds.samples[i]);
    }
  }
  return samples;
}

double time_deviation(const Result& result) {
  const std::vector<double> samples = counted_samples(result);
  if (samples.size() < 2) {
    return result.seconds ? result.seconds->deviation : 0;
  }
  const double centre = mean(samples);
  double squares = 0;
  for (const double sample : samples) {
    squares += (sample - centre) * (sample - centre);
  }
  return std::sqrt(squares / static_cast<double>(samples.size() - 1));
}

}  // namespace peakline::detail

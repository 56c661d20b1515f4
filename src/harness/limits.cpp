#include "harness/limits.hpp"

#include <algorithm>

namespace peakline::detail {
namespace {

double best_rate(const std::vector<Result>& results) {
  double best = 0;
  for (const Result& result : results) {
    best = std::max(best, result.rate ? result.rate->value : 0);
  }
  return best;
}

double rated_flops(const RatedPeaks& rated, const std::string& type) {
  const std::map<std::string, double> by_type{
      {"f16", rated.f16_flops}, {"f32", rated.f32_flops}, {"f64", rated.f64_flops}};
  const auto found = by_type.find(type);
  return found == by_type.end() ? 0 : found->second;
}

/// Zero where the peak is unknown.
double seconds_at(double amount, double peak) { return peak > 0 ? amount / peak : 0; }

}  // namespace

Limits::Limits(const Catalog& catalog, DeviceInfo device,
               std::function<Measurement(const PlannedCase&)> measure_briefly)
    : catalog_(&catalog),
      device_(std::move(device)),
      measure_briefly_(std::move(measure_briefly)) {}

void Limits::apply(const PlannedCase& planned, Measurement& measurement) {
  const bool is_peak = planned.benchmark->is_peak;
  const Result& first = measurement.results.front();
  if (is_peak && first.role == Role::own &&
      first.verified) {  // a peer alone need not show the peak
    best_rates_[{planned.benchmark->name, planned.axes}] = best_rate(measurement.results);
  }
  const Bound rated = rated_bound(measurement.work);
  for (Result& result : measurement.results) {
    if (!result.seconds) {
      continue;
    }
    const double seconds = result.seconds->median;
    if (const Bound bound = is_peak ? rated : measured_bound(measurement.work); bound.seconds > 0) {
      result.limit = {.fraction = bound.seconds / seconds, .of = bound.of, .peak = bound.peak};
    }
    if (seconds < rated.seconds) {
      result.flags.emplace_back(flag::above_rated_peak);
    }
  }
}

Limits::Bound Limits::rated_bound(const Work& work) const {
  const double bandwidth = device_.rated.bytes_per_second;
  const double flops = rated_flops(device_.rated, work.flop_type);
  return std::ranges::max(
      Bound{
          seconds_at(work.bytes_read + work.bytes_written, bandwidth), "rated", {bandwidth, "B/s"}},
      Bound{seconds_at(work.flops, flops), "rated", {flops, "FLOP/s"}}, {}, &Bound::seconds);
}

Limits::Bound Limits::measured_bound(const Work& work) {
  const double bytes = work.bytes_read + work.bytes_written;
  const std::string memory_peak = work.bytes_written > 0 ? "peak.copy" : "peak.read";
  const double bandwidth = bytes > 0 ? peak_rate(memory_peak, "") : 0;
  const double flops = work.flops > 0 ? peak_rate("peak.fma", work.flop_type) : 0;
  return std::ranges::max(Bound{seconds_at(bytes, bandwidth), memory_peak, {bandwidth, "B/s"}},
                          Bound{seconds_at(work.flops, flops), "peak.fma", {flops, "FLOP/s"}}, {},
                          &Bound::seconds);
}

double Limits::peak_rate(const std::string& benchmark, const std::string& type) {
  ChosenBenchmark chosen{.benchmark = catalog_->find(benchmark), .values = {}};
  if (chosen.benchmark == nullptr) {
    return 0;
  }
  if (!type.empty()) {
    if (std::ranges::count(chosen.benchmark->problems, type, &ProblemType::type_name) == 0) {
      return 0;
    }
    chosen.values["type"] = {type};
  }
  Choice choice;
  choice.benchmarks = {chosen};
  choice.effort = Effort::quick;
  const std::vector<PlannedCase> cases = plan_cases(*catalog_, choice, device_);
  if (cases.empty()) {
    return 0;
  }
  const Key key{benchmark, cases.front().axes};
  if (!best_rates_.contains(key)) {
    best_rates_[key] = best_rate(measure_briefly_(cases.front()).results);
  }
  return best_rates_[key];
}

}  // namespace peakline::detail

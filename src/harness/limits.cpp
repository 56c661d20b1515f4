#include "harness/limits.hpp"

#include <algorithm>
#include <set>

#include "harness/axis_values.hpp"

namespace peakline::detail {
namespace {

/// A kernel that keeps every unit busy reads up to 0.8% over the rating by OpenCL's timer.
constexpr double timing_error = 0.01;

double best_rate(const std::vector<Result>& results) {
  double best = 0;
  for (const Result& result : results) {
    best = std::max(best, result.rate ? result.rate->value : 0);
  }
  return best;
}

/// Dense multiply-adds a clock of one multiprocessor's matrix units. GPUs of the other
/// architectures differ in this from one model to the next.
double matrix_lanes(const std::string& architecture, const std::string& type) {
  const std::map<std::string, double> of_sm_80{{"f64", 64},    {"tf32", 512}, {"f16", 1024},
                                               {"bf16", 1024}, {"f8", 2048},  {"i8", 2048}};
  const auto found = of_sm_80.find(type);
  if (found == of_sm_80.end() || (architecture != "sm_80" && architecture != "sm_90")) {
    return 0;
  }
  return found->second * (architecture == "sm_90" ? 2 : 1);
}

/// Zero where it is unknown.
double rated_flops(const DeviceInfo& device, const Work& work) {
  const std::string& type = work.flop_type;
  const double of_one_lane = 2 * device.boost_clock_hz * device.compute_units;
  // No matrix unit works in f32, and only CUDA reaches the others.
  if (work.suits_matrix_units && type != "f32" && device.backend == Backend::cuda) {
    return of_one_lane * matrix_lanes(device.architecture, type);
  }
  if (type == "i32") {
    const std::set<std::string> with_64_lanes{"sm_75", "sm_80", "sm_86", "sm_89", "sm_90"};
    return with_64_lanes.contains(device.architecture) ? of_one_lane * 64 : 0;
  }
  const std::map<std::string, double> by_type{{"f16", device.rated.f16_flops},
                                              {"f32", device.rated.f32_flops},
                                              {"f64", device.rated.f64_flops}};
  const auto found = by_type.find(type);
  return found == by_type.end() ? 0 : found->second;
}

/// What a report needs to place the result on a roofline.
void record_job(const Work& work, Result& result) {
  if (const double bytes = work.bytes_read + work.bytes_written; bytes > 0) {
    set(result.counters, "job_bytes", bytes);
  }
  if (work.flops > 0) {
    set(result.counters, "job_flops", work.flops);
    set(result.counters, "job_type", work.flop_type);
  }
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
    record_job(measurement.work, result);
    const double seconds =
        result.seconds->median * (planned.benchmark->is_latency ? measurement.work.amount : 1);
    if (const Bound bound = is_peak ? rated : measured_bound(measurement.work); bound.seconds > 0) {
      result.limit = {.fraction = bound.seconds / seconds, .of = bound.of, .peak = bound.peak};
    }
    if (seconds * (1 + timing_error) < rated.seconds) {
      result.flags.emplace_back(flag::above_rated_peak);
    }
  }
}

Limits::Bound Limits::rated_bound(const Work& work) const {
  const double bandwidth = device_.rated.bytes_per_second;
  const double flops = rated_flops(device_, work);
  return std::ranges::max(
      Bound{
          seconds_at(work.bytes_read + work.bytes_written, bandwidth), "rated", {bandwidth, "B/s"}},
      Bound{seconds_at(work.flops, flops), "rated", {flops, "FLOP/s"}}, {}, &Bound::seconds);
}

Limits::Bound Limits::measured_bound(const Work& work) {
  const double bytes = work.bytes_read + work.bytes_written;
  const std::string memory_peak = work.bytes_written > 0 ? "peak.copy" : "peak.read";
  const double bandwidth = bytes > 0 ? peak_rate(memory_peak, "") : 0;
  return std::ranges::max(Bound{seconds_at(bytes, bandwidth), memory_peak, {bandwidth, "B/s"}},
                          arithmetic_bound(work), {}, &Bound::seconds);
}

Limits::Bound Limits::arithmetic_bound(const Work& work) {
  if (work.flops <= 0) {
    return {};
  }
  const double vectors = peak_rate("peak.fma", work.flop_type);
  // The other back ends' BLAS runs on the vector units, and CLBlast takes seconds to compile.
  const double matrices = work.suits_matrix_units && device_.backend == Backend::cuda
                              ? peak_rate("peak.gemm", work.flop_type)
                              : 0;
  const double peak = std::max(vectors, matrices);
  return {seconds_at(work.flops, peak),
          matrices > vectors ? "peak.gemm" : "peak.fma",
          {peak, "FLOP/s"}};
}

double Limits::peak_rate(const std::string& benchmark, const std::string& type) {
  ChosenBenchmark chosen{.benchmark = catalog_->find(benchmark), .values = {}};
  if (chosen.benchmark == nullptr) {
    return 0;
  }
  if (!type.empty()) {
    const AxisSpec* types = find_axis(chosen.benchmark->axes, "type");
    if (types == nullptr || std::ranges::count(types->allowed, Value(type)) == 0) {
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

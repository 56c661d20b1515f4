#include "harness/sensors/load.hpp"

#include <algorithm>
#include <atomic>
#include <thread>

#include "harness/sensors/power_meter.hpp"
#include "harness/timers/timer.hpp"

namespace peakline::detail {
namespace {

/// Reads the sensors on a thread of its own: a reading of NVML's counter takes 3 to 7 ms, in which
/// the device must not run dry.
class LoadWatch : Pinned {
 public:
  LoadWatch(Sensors& sensors, double seconds)
      : sensors_(&sensors),
        meter_(sensors.energy_counter().tick_seconds),
        wanted_seconds_(seconds),
        thread_([this](const std::stop_token& stop) { watch(stop); }) {}

  /// The counter has moved for long enough, or cannot be read.
  [[nodiscard]] bool has_enough() const { return has_enough_; }

  void finish(Load& load) {
    thread_.request_stop();
    thread_.join();
    load.watts = meter_.watts();
    load.throttle_reasons = reasons_;
  }

 private:
  void watch(const std::stop_token& stop) {
    const Clock::time_point start = Clock::now();
    while (!stop.stop_requested()) {
      reasons_.merge(sensors_->throttle_reasons());
      const std::optional<double> joules = sensors_->joules();
      // The load may have ended during the reading.
      if (!stop.stop_requested()) {
        meter_.add(seconds_since(start), joules);
      }
      has_enough_ = meter_.has_failed() ||
                    (meter_.is_well_timed() && meter_.seconds() >= 0.9 * wanted_seconds_);
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  }

  Sensors* sensors_;
  PowerMeter meter_;
  double wanted_seconds_;
  sensed::Words reasons_;
  std::atomic<bool> has_enough_ = false;
  std::jthread thread_;
};

bool has_idle_gaps(const Load& load, const LoadedJob& job) {
  constexpr double launch_bound_seconds = 20e-6;
  const bool is_slower_unexplained = load.seconds_a_call > 1.1 * job.call_seconds &&
                                     !job.restores && load.throttle_reasons.empty();
  return job.is_queued && (load.seconds_a_call < launch_bound_seconds || is_slower_unexplained);
}

}  // namespace

Load sustain(const std::function<void(std::size_t)>& make_calls, double call_seconds,
             const LoadLength& length, Sensors& sensors) {
  // The device idles between batches: for 10 us, or for 1 ms if the host is busy.
  const double batch_seconds = std::clamp(length.seconds / 10, 0.01, 0.2);
  constexpr double largest_batch = 512;
  constexpr double longest_wait_for_counter = 0.5;
  const auto batch =
      static_cast<std::size_t>(std::clamp(batch_seconds / call_seconds, 1.0, largest_batch));

  const Clock::time_point start = Clock::now();
  while (seconds_since(start) < length.settling_seconds) {
    make_calls(batch);
  }
  sensors.watch_throttling();
  LoadWatch watch(sensors, std::max(length.seconds, 2 * sensors.energy_counter().tick_seconds));
  const Clock::time_point settled = Clock::now();
  std::size_t calls = 0;
  double seconds = 0;
  while (seconds < length.seconds + (watch.has_enough() ? 0 : longest_wait_for_counter)) {
    make_calls(batch);
    calls += batch;
    seconds = seconds_since(settled);
  }
  Load load;
  load.state = sensors.state();
  watch.finish(load);
  load.seconds_a_call = seconds / static_cast<double>(calls);
  load.seconds = seconds_since(start);
  return load;
}

void record_load(const Load& load, const LoadedJob& job, const Sensors& sensors, Fields& counters) {
  if (load.watts) {
    const double joules = *load.watts * load.seconds_a_call;
    set(counters, sensed::watts, *load.watts);
    set(counters, sensed::joules, joules);
    set(counters, sensed::work_per_joule, job.work / joules);
    set(counters, sensed::energy_source, std::string(sensors.energy_counter().name));
    if (job.restores) {
      sensed::add_words(counters, sensed::energy_includes, {"restores"});
    }
    if (has_idle_gaps(load, job)) {
      sensed::add_words(counters, sensed::energy_includes, {"idle_gaps"});
    }
  }
  set(counters, sensed::load_seconds, load.seconds);
  set(counters, sensed::load_rate, job.work / load.seconds_a_call);
  if (const Value* clock = find(load.state, sensed::core_clock)) {
    set(counters, sensed::load_clock, *clock);
  }
  if (const Value* temperature = find(load.state, sensed::temperature)) {
    set(counters, sensed::temperature, *temperature);
  }
  sensed::add_words(counters, sensed::load_throttle_reasons, load.throttle_reasons);
}

}  // namespace peakline::detail

#include "harness/measure.hpp"

#include <cmath>
#include <new>
#include <optional>
#include <peakline/error.hpp>

#include "harness/axis_values.hpp"
#include "harness/case_state.hpp"
#include "harness/sampler.hpp"
#include "harness/tuning/shape_log.hpp"
#include "results/contention.hpp"
#include "runtime/backend.hpp"
#include "support/units.hpp"

namespace peakline::detail {
namespace {

/// Runs one step of a case, and turns what it throws into the result's status.
bool attempt(const Bench& bench, Result& result, const std::function<void()>& step) {
  if (result.status != Status::ok) {
    return false;
  }
  bench.on_step(result.implementation);
  try {
    step();
  } catch (const Unsupported& error) {
    reject(result, Status::skipped, error.what());
  } catch (const OutOfMemory& error) {
    reject(result, Status::skipped, error.what());
  } catch (const DeviceError& error) {
    bench.on_fault(error.what());
    reject(result, Status::failed, error.what());
  } catch (const std::bad_alloc&) {
    reject(result, Status::skipped, "an allocation failed for lack of memory");
  } catch (const std::exception& error) {
    reject(result, Status::failed, error.what());
  }
  return result.status == Status::ok;
}

Fields every_axis(const PlannedCase& planned) {
  Fields axes = planned.axes;
  axes.insert(axes.end(), planned.tunable_values.begin(), planned.tunable_values.end());
  return axes;
}

Mode mode_of(const PlannedCase& planned, const Bench& bench) {
  return planned.benchmark->is_warm ? Mode::warm : bench.mode;
}

Seconds divided(Seconds seconds, double units) {
  for (double* time :
       {&seconds.median, &seconds.mean, &seconds.ci_low, &seconds.ci_high, &seconds.wall_median}) {
    *time /= units;
  }
  for (double& sample : seconds.samples) {
    sample /= units;
  }
  return seconds;
}

/// A benchmark's own counter of the same name stands, and a wrong output gets no figure of merit.
void add_readings(const Fields& readings, Result& result) {
  for (const auto& [name, value] : readings) {
    if (find(result.counters, name) == nullptr &&
        (result.status == Status::ok || !sensed::is_figure_of_merit(name))) {
      result.counters.emplace_back(name, value);
    }
  }
}

/// A case that has been set up.
class OpenCase {
 public:
  OpenCase(const PlannedCase& planned, const Bench& bench)
      : planned_(&planned),
        bench_(&bench),
        sensors_(&sensors_of(bench.device.info())),
        type_(&planned.benchmark->problem_for(planned.axes)),
        state_(bench.device, *bench.timer, every_axis(planned), bench.effort),
        setup_(state_),
        problem_(type_->create(setup_)),
        work_(type_->work(problem_.get())),
        shared_notes_(state_.notes()) {
    state_.stream().synchronize();
  }

  [[nodiscard]] const Work& work() const { return work_; }

  void measure(std::vector<Result>& results) {
    std::vector<std::unique_ptr<Sampler>> samplers(results.size());
    std::vector<SampleSource> sources;
    for (std::size_t i = 0; i < results.size(); ++i) {
      attempt(*bench_, results[i],
              [&] { samplers[i] = prepare(*planned_->implementations[i], results[i]); });
      sources.emplace_back([&, i] {
        std::optional<Sample> sample;
        attempt(*bench_, results[i], [&] { sample = samplers[i]->take(); });
        return sample;
      });
    }
    if (bench_->before_samples) {
      bench_->before_samples();
    }
    const Clock::time_point start = Clock::now();
    const auto samples =
        sample_in_turn(sources, bench_->rule, [&] { return seconds_since(start); });
    const Fields device_state = sensors_->state();
    for (std::size_t i = 0; i < results.size(); ++i) {
      attempt(*bench_, results[i], [&] {
        // The load comes first, so that the check sees the device at its hottest.
        Fields readings = device_state;
        sensed::add_words(readings, sensed::throttle_reasons, samplers[i]->throttle_reasons());
        put_under_load(*samplers[i], samples[i], results[i], readings);
        check_and_record(*samplers[i], samples[i], results[i]);
        add_readings(readings, results[i]);
      });
    }
    add_readings(sensors_->take_incidents(), results.front());
    bench_->on_step({});
  }

 private:
  void take_notes(Result& result) {
    result.counters = state_.notes().counters;
    result.remark = state_.notes().remark;
    // A library that is loaded on first use has no version to give before that.
    if (const Value* version = find(result.counters, "library_version")) {
      result.implementation_version = to_text(*version);
    }
  }

  std::unique_ptr<Sampler> prepare(const ImplementationSpec& implementation, Result& result) {
    state_.notes() = shared_notes_;
    const std::size_t scratch_before = state_.stream().impl().scratch_bytes();
    TimedCall call = implementation.prepare(problem_.get(), setup_);
    // NOLINTNEXTLINE(misc-const-correctness): its hook writes to it
    ShapeLog shapes(*planned_->benchmark, planned_->tunable_values);
    auto sampler =
        std::make_unique<Sampler>(state_, std::move(call), work_, mode_of(*planned_, *bench_));
    take_notes(result);
    if (result.role != Role::peer) {
      shapes.add_to(result);
      sampler->require_own_stream();
    }
    if (const std::size_t scratch = state_.stream().impl().scratch_bytes();
        scratch > scratch_before) {
      set(result.counters, "scratch_bytes", static_cast<std::int64_t>(scratch));
    }
    return sampler;
  }

  void put_under_load(Sampler& sampler, const std::vector<Sample>& samples, const Result& result,
                      Fields& readings) {
    if (!bench_->load) {
      return;
    }
    constexpr double shortest_filling_call = 20e-6;
    const LoadedJob job{
        .work = work_.amount,
        .call_seconds = summarise(samples, bench_->rule).seconds.median + work_.overhead_seconds,
        .restores = state_.has_to_restore(),
        .is_queued = bench_->device.backend() != Backend::cpu};
    const bool stands_for_case = !was_loaded_ && result.role == Role::own &&
                                 !sampler.is_on_host() && job.call_seconds >= shortest_filling_call;
    if (!bench_->load->is_for_all && !stands_for_case) {
      return;
    }
    was_loaded_ = true;
    Clock::time_point last_heard = Clock::now();
    const auto make_calls = [&](std::size_t calls) {
      sampler.run_untimed(calls);
      if (seconds_since(last_heard) > 0.05) {  // a long load is no hang
        bench_->on_step(result.implementation);
        last_heard = Clock::now();
      }
    };
    record_load(sustain(make_calls, job.call_seconds, bench_->load->length, *sensors_), job,
                *sensors_, readings);
  }

  void check_and_record(Sampler& sampler, const std::vector<Sample>& samples, Result& result) {
    sampler.run_for_check();
    state_.notes() = {.counters = result.counters, .remark = result.remark};
    Mismatch mismatch = type_->check(problem_.get(), state_.stream());
    take_notes(result);
    if (mismatch) {
      reject(result, Status::wrong, std::move(*mismatch));
      return;
    }
    const Summary summary = summarise(samples, bench_->rule);
    const double rate = work_.amount / summary.seconds.median;
    if (summary.seconds.median <= 0 || !std::isfinite(rate)) {
      reject(result, Status::skipped, "the call is too short for the device's timer to see");
      return;
    }
    result.verified = true;
    result.seconds = divided(summary.seconds, planned_->benchmark->is_latency ? work_.amount : 1);
    result.stopped = summary.stopped;
    result.rate = {.value = rate, .unit = planned_->benchmark->rate_unit};
    if (summary.is_throttled) {
      result.flags.emplace_back(flag::throttled);
    }
    note_cpu_wait(result, summary.waiting);
    if (sampler.synchronises()) {
      result.flags.emplace_back(flag::synchronises);
    }
    if (sampler.is_on_host()) {
      set(result.counters, "seconds_each", 1 / rate);
      result.remark += (result.remark.empty() ? "" : "; ") + format_seconds(1 / rate) + " each";
    }
    if (mode_of(*planned_, *bench_) == Mode::warm) {
      set(result.counters, "calls_per_sample", static_cast<std::int64_t>(sampler.batch()));
    }
  }

  const PlannedCase* planned_;
  const Bench* bench_;
  Sensors* sensors_;
  const ProblemType* type_;
  CaseState state_;
  Case setup_;
  std::shared_ptr<void> problem_;
  Work work_;
  Notes shared_notes_;
  bool was_loaded_ = false;
};

}  // namespace

std::vector<Result> blank_results(const PlannedCase& planned, const Bench& bench) {
  std::vector<Result> results;
  for (const ImplementationSpec* implementation : planned.implementations) {
    Result& result = results.emplace_back();
    result.benchmark = planned.benchmark->name;
    result.device = bench.device.info().id;
    result.axes = recorded_axes(planned.benchmark->axes, planned.axes);
    result.implementation = implementation->info.name;
    result.implementation_version = implementation->info.version;
    result.role = implementation->info.role;
    result.mode = mode_of(planned, bench) == Mode::cold ? "cold" : "warm";
  }
  return results;
}

Measurement measure_case(const PlannedCase& planned, const Bench& bench,
                         const std::map<std::string, std::string>& failures) {
  Measurement measurement{.results = blank_results(planned, bench), .work = {}};
  for (Result& result : measurement.results) {
    if (const auto failure = failures.find(result.implementation); failure != failures.end()) {
      reject(result, Status::failed, failure->second);
    }
  }
  if (failures.size() == measurement.results.size()) {
    return measurement;
  }

  std::unique_ptr<OpenCase> open;
  Result set_up;
  if (attempt(bench, set_up, [&] { open = std::make_unique<OpenCase>(planned, bench); })) {
    measurement.work = open->work();
    open->measure(measurement.results);
  } else {
    for (Result& result : measurement.results) {
      reject(result, set_up.status, set_up.reason);
    }
  }
  return measurement;
}

Result with_open_case(PlannedCase planned, Bench bench,
                      const std::function<void(const MeasureOpenCase&)>& use) {
  std::unique_ptr<OpenCase> open;
  Result set_up;
  if (attempt(bench, set_up, [&] { open = std::make_unique<OpenCase>(planned, bench); })) {
    use([&](const std::vector<ImplementationSpec>& implementations, const StoppingRule& rule,
            std::vector<Result>& results) {
      planned.implementations.clear();
      for (const ImplementationSpec& implementation : implementations) {
        planned.implementations.push_back(&implementation);
      }
      bench.rule = rule;
      open->measure(results);
    });
  }
  return set_up;
}

}  // namespace peakline::detail

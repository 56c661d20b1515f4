#include "harness/device_run.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "harness/interrupt.hpp"
#include "harness/limits.hpp"
#include "harness/measure.hpp"
#include "harness/provenance.hpp"
#include "harness/soak.hpp"
#include "runtime/cpu/threads.hpp"

namespace peakline::detail {
namespace {

/// A run of every benchmark gives a case half the usual time, to end within a minute.
StoppingRule rule_for(const Request& request) {
  const Selection& selection = request.selection;
  StoppingRule rule = stopping_rule(request.method, selection.effort);
  if (selection.patterns.empty() && selection.effort != Effort::full &&
      request.method.max_seconds == 0) {
    rule.seconds /= 2;
  }
  return rule;
}

/// A dead worker's failures belong to the case that it died in.
Measurement measure_or_resume(const PlannedCase& planned, std::size_t index, const Bench& bench,
                              const Resumption& resumption) {
  return index == resumption.first_case ? measure_case(planned, bench, resumption.failures)
                                        : measure_case(planned, bench);
}

void measure_in_turn(const std::vector<PlannedCase>& cases, const Request& request, Bench bench,
                     Limits& limits, Listener& listener) {
  EnergyPlan energy(cases, request, sensors_of(bench.device.info()));
  for (std::size_t index = request.resumption.first_case; index < cases.size(); ++index) {
    listener.case_started(index, blank_results(cases[index], bench));
    // Ranks on one node share its CPUs, so none sets a case up while another takes samples.
    if (request.waits_at_gates) {
      listener.gate_reached(2 * index);
      bench.before_samples = [&, index] { listener.gate_reached(2 * index + 1); };
    }
    bench.load = energy.load_for(index);
    Measurement measurement = measure_or_resume(cases[index], index, bench, request.resumption);
    energy.charge(measurement.results);
    limits.apply(cases[index], measurement);
    listener.case_finished(measurement.results);
  }
}

/// Every case gets a first lap, however late. One that cannot run gets no second.
void measure_in_laps(const std::vector<PlannedCase>& cases, const Request& request, Bench bench,
                     Limits& limits, Listener& listener) {
  bench.rule.exact_samples = 1;  // it only sizes the load's batches
  std::set<const PlannedCase*> dropped;
  for (std::size_t lap = request.resumption.first_case;
       dropped.size() < cases.size() && (lap < cases.size() || request.soak.seconds_left() > 0);
       ++lap) {
    const PlannedCase& planned = cases[lap % cases.size()];
    if (dropped.contains(&planned)) {
      continue;
    }
    listener.case_started(lap, {as_lap(blank_results(planned, bench).front())});
    bench.load = lap_load(request.soak, cases.size() - dropped.size());
    Measurement measurement = measure_or_resume(planned, lap, bench, request.resumption);
    Result& result = measurement.results.front();
    result = as_lap(result);
    if (result.status == Status::skipped || result.status == Status::failed) {
      dropped.insert(&planned);
    }
    limits.apply(planned, measurement);
    listener.case_finished(measurement.results);
  }
}

}  // namespace

void run_device(const Catalog& catalog, const Request& request, Listener& listener) {
  const Device device(request.device);
  const bool is_soak = request.soak.seconds > 0;
  std::vector<PlannedCase> cases =
      plan_cases(catalog, choose(catalog, request.selection), device.info());
  cases = is_soak ? soak_cases(cases) : cases;
  DeviceRecord record = describe_device(device.info());
  if (cases.empty()) {
    listener.device_opened(record, 0);
    return;
  }
  if (device.backend() == Backend::cpu) {
    bind_team();
  }

  const auto start_step = [&](const Step& step) {
    throw_if_interrupted();
    listener.step_started(step);
  };
  const std::unique_ptr<Timer> timer = make_timer(device);
  // Only now that the timer has woken the device: a sleeping one may narrow its link.
  std::ranges::move(sensors_of(device.info()).facts(), std::back_inserter(record.facts));
  listener.device_opened(record, cases.size());
  const Bench bench{
      .device = device,
      .timer = timer.get(),
      .mode = request.method.mode,
      .effort = request.selection.effort,
      .rule = rule_for(request),
      .on_step = [&](const std::string& name) { start_step({.implementation = name}); },
      .on_fault = [&](const std::string& reason) { listener.device_faulted(reason); },
  };

  Bench brief = bench;
  brief.rule = stopping_rule({}, request.selection.effort);
  brief.on_step = [&](const std::string& name) {
    start_step({.implementation = name, .is_for_limit = true});
  };
  Limits limits(catalog, device.info(), [&](const PlannedCase& peak) {
    return request.resumption.with_limits && !is_soak ? measure_case(peak, brief) : Measurement{};
  });
  if (is_soak) {
    measure_in_laps(cases, request, bench, limits, listener);
  } else {
    measure_in_turn(cases, request, bench, limits, listener);
  }
}

}  // namespace peakline::detail

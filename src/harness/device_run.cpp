#include "harness/device_run.hpp"

#include <algorithm>
#include <iterator>

#include "harness/interrupt.hpp"
#include "harness/limits.hpp"
#include "harness/measure.hpp"
#include "harness/provenance.hpp"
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

}  // namespace

void run_device(const Catalog& catalog, const Request& request, Listener& listener) {
  const Device device(request.device);
  const std::vector<PlannedCase> cases =
      plan_cases(catalog, choose(catalog, request.selection), device.info());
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
  Sensors& sensors = sensors_of(device.info());
  // Only now that the timer has woken the device: a sleeping one may narrow its link.
  std::ranges::move(sensors.facts(), std::back_inserter(record.facts));
  listener.device_opened(record, cases.size());
  Bench bench{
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
  const Resumption& resumption = request.resumption;
  Limits limits(catalog, device.info(), [&](const PlannedCase& peak) {
    return resumption.with_limits ? measure_case(peak, brief) : Measurement{};
  });

  EnergyPlan energy(cases, request, sensors);
  for (std::size_t index = resumption.first_case; index < cases.size(); ++index) {
    listener.case_started(index, blank_results(cases[index], bench));
    bench.load = energy.load_for(index);
    Measurement measurement = index == resumption.first_case
                                  ? measure_case(cases[index], bench, resumption.failures)
                                  : measure_case(cases[index], bench);
    energy.charge(measurement.results);
    limits.apply(cases[index], measurement);
    listener.case_finished(measurement.results);
  }
}

}  // namespace peakline::detail

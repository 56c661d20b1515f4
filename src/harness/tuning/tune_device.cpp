#include "harness/tuning/tune_device.hpp"

#include <algorithm>

#include "harness/axis_values.hpp"
#include "harness/provenance.hpp"
#include "harness/tuning/tune_case.hpp"
#include "runtime/cpu/threads.hpp"

namespace peakline::detail {
namespace {

bool tunes_library_on(const BenchmarkSpec& benchmark, Backend backend) {
  return std::ranges::count(benchmark.tuned_backends, backend) != 0;
}

/// The library saves shapes by size and width, so only those axes are swept.
void choose_workloads(ChosenBenchmark& chosen, const DeviceInfo& device, Effort effort) {
  for (const AxisSpec& axis : chosen.benchmark->axes) {
    const bool is_swept = axis.name == chosen.benchmark->tuned_size_axis
                              ? effort != Effort::quick
                              : axis.name == "type" && effort == Effort::full;
    const std::vector<Value> values =
        default_values(axis, device, is_swept ? Effort::full : Effort::quick);
    if (!values.empty()) {
      chosen.values.try_emplace(axis.name, values);
    }
  }
}

/// Each case keeps its first implementation, which is an own one unless `--impl` says otherwise.
std::vector<PlannedCase> plan_tuning(const Catalog& catalog, const Selection& selection,
                                     const DeviceInfo& device) {
  Choice choice = choose(catalog, selection);
  choice.is_brief = false;
  std::erase_if(choice.benchmarks,
                [](const ChosenBenchmark& chosen) { return !is_tunable(*chosen.benchmark); });
  for (ChosenBenchmark& chosen : choice.benchmarks) {
    if (tunes_library_on(*chosen.benchmark, device.backend)) {
      choose_workloads(chosen, device, selection.effort);
    }
  }
  std::vector<PlannedCase> cases = plan_cases(catalog, choice, device);
  for (PlannedCase& planned : cases) {
    planned.implementations.resize(1);
  }
  std::erase_if(cases, [&](const PlannedCase& planned) {
    return planned.implementations.front()->info.role == Role::peer ||
           (planned.tunable_values.empty() &&
            !tunes_library_on(*planned.benchmark, device.backend));
  });
  return cases;
}

}  // namespace

bool is_tunable(const BenchmarkSpec& benchmark) {
  return !benchmark.tuned_backends.empty() ||
         std::ranges::any_of(benchmark.axes, &AxisSpec::is_tunable);
}

void tune_device(const Catalog& catalog, const Request& request, Listener& listener) {
  const Device device(request.device);
  const std::vector<PlannedCase> cases = plan_tuning(catalog, request.selection, device.info());
  listener.device_opened(describe_device(device.info()), cases.size());
  if (cases.empty()) {
    return;
  }
  if (device.backend() == Backend::cpu) {
    bind_team();
  }
  const std::unique_ptr<Timer> timer = make_timer(device);
  const Bench bench{
      .device = device,
      .timer = timer.get(),
      .mode = request.method.mode,
      .effort = request.selection.effort,
      .rule = stopping_rule(request.method, Effort::quick),
      .on_step = [&](const std::string& name) { listener.step_started({.implementation = name}); },
      .on_fault = [&](const std::string& reason) { listener.device_faulted(reason); },
  };
  CaseTuner tuner(bench, stopping_rule(request.method, Effort::normal));
  CaseTuner::Failures failures = request.resumption.failures;
  for (std::size_t index = request.resumption.first_case; index < cases.size(); ++index) {
    listener.case_started(index, blank_results(cases[index], bench));
    const std::optional<TunedCase> tuned = tuner.tune(cases[index], std::exchange(failures, {}));
    listener.case_finished(tuned ? pack(*tuned) : std::vector<Result>{});
  }
}

}  // namespace peakline::detail

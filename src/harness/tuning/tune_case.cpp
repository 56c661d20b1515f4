#include "harness/tuning/tune_case.hpp"

#include <algorithm>

#include "harness/axis_values.hpp"
#include "harness/tuning/shape_log.hpp"
#include "tuning/hook.hpp"
#include "tuning/tuning_file.hpp"

namespace peakline::detail {
namespace {

/// The implementation, with the library's kernel held to `shape` whatever has been saved.
ImplementationSpec in_shape(const PlannedCase& planned, const Fields& shape) {
  const auto hold = [kernel = planned.benchmark->name, shape](Pick& pick) {
    if (pick.workload.kernel == kernel) {
      const Value* value = find(shape, pick.knob);
      pick.value =
          value == nullptr ? pick.built_in : static_cast<unsigned>(std::get<std::int64_t>(*value));
    }
  };
  ImplementationSpec held = *planned.implementations.front();
  held.prepare = [hold, prepare = held.prepare](void* problem, Case& setup) -> TimedCall {
    return [hold, call = prepare(problem, setup)](Stream& stream) {
      const PickHook hook(std::cref(hold));
      call(stream);
    };
  };
  return held;
}

void add_knob(const Pick& pick, std::vector<Knob>& knobs) {
  if (std::ranges::count(knobs, pick.knob, &Knob::name) != 0) {
    return;
  }
  Knob& knob = knobs.emplace_back();
  knob.name = pick.knob;
  for (const unsigned value : pick.values) {
    if (value != pick.built_in) {
      knob.alternatives.emplace_back(std::int64_t{value});
    }
  }
}

/// For a case that cannot be searched, with the result that says why.
TunedCase untuned(const Result& result) {
  TunedCase tuned;
  tuned.built_in = tuned.best = result;
  return tuned;
}

}  // namespace

std::optional<TunedCase> CaseTuner::tune(const PlannedCase& planned, const Failures& failures) {
  if (!planned.tunable_values.empty()) {
    return tune_axes(planned, failures);
  }
  std::optional<TunedCase> tuned;
  const Result set_up = with_open_case(planned, bench_, [&](const MeasureOpenCase& measure) {
    tuned = tune_kernel(planned, failures, measure);
  });
  if (set_up.status == Status::ok) {
    return tuned;
  }
  Result result = blank_result(planned, {}, {});
  reject(result, set_up.status, set_up.reason);
  return untuned(result);
}

Result CaseTuner::blank_result(const PlannedCase& planned, const Fields& shape,
                               const Failures& failures) const {
  Result result = blank_results(planned, bench_).front();
  result.implementation = shape_label(shape);
  if (const auto failure = failures.find(result.implementation); failure != failures.end()) {
    reject(result, Status::failed, failure->second);
  }
  return result;
}

/// A problem's constructor may read the axes, so each shape is set up anew.
TunedCase CaseTuner::tune_axes(const PlannedCase& planned, const Failures& failures) const {
  std::vector<Knob> knobs;
  Fields built_in;
  for (const auto& [name, saved] : planned.tunable_values) {
    const std::vector<Value>& values = find_axis(planned.benchmark->axes, name)->allowed;
    knobs.push_back({.name = name, .alternatives = {values.begin() + 1, values.end()}});
    built_in.emplace_back(name, values.front());
  }
  return search_shapes(knobs, [&](const std::vector<Fields>& shapes, SearchStage stage) {
    std::vector<Result> results;
    for (const Fields& shape : shapes) {
      PlannedCase trial = planned;
      trial.tunable_values = built_in;
      for (const auto& [name, value] : shape) {
        set(trial.tunable_values, name, value);
      }
      Bench bench = bench_;
      bench.rule = rule_of(stage);
      // A crash in the set-up is the shape's too.
      bench.on_step = [&](const std::string& /*step*/) { bench_.on_step(shape_label(shape)); };
      const Result blank = blank_result(planned, shape, failures);
      results.push_back(blank.status == Status::ok ? measure_case(trial, bench).results.front()
                                                   : blank);
    }
    return results;
  });
}

/// One call shows which knobs the kernel has here. The shapes then take samples in turn.
std::optional<TunedCase> CaseTuner::tune_kernel(const PlannedCase& planned,
                                                const Failures& failures,
                                                const MeasureOpenCase& measure) {
  const auto measure_shapes = [&](const std::vector<Fields>& shapes, const StoppingRule& rule) {
    std::vector<ImplementationSpec> implementations;
    std::vector<Result> results;
    for (const Fields& shape : shapes) {
      implementations.push_back(in_shape(planned, shape));
      results.push_back(blank_result(planned, shape, failures));
    }
    measure(implementations, rule, results);
    return results;
  };

  std::vector<Knob> knobs;
  Fields workload;
  {
    const PickHook discover([&](const Pick& pick) {
      if (pick.workload.kernel == planned.benchmark->name) {
        workload = key_of(pick.workload);
        add_knob(pick, knobs);
      }
    });
    const Result first = measure_shapes({Fields{}}, {.exact_samples = 1}).front();
    if (first.status != Status::ok) {
      return untuned(first);
    }
  }
  if (knobs.empty() || !tuned_workloads_.emplace(planned.benchmark->name, workload).second) {
    return std::nullopt;
  }
  TunedCase tuned = search_shapes(knobs, [&](const std::vector<Fields>& shapes, SearchStage stage) {
    return measure_shapes(shapes, rule_of(stage));
  });
  tuned.workload = workload;
  // One knob may have left another unused, and so untested.
  std::erase_if(tuned.shape, [used = shape_of(tuned.best)](const auto& knob) {
    return find(used, knob.first) == nullptr;
  });
  return tuned;
}

}  // namespace peakline::detail

#include <fmt/format.h>

#include <algorithm>
#include <peakline/benchmark/registry.hpp>
#include <peakline/error.hpp>

#include "harness/axis_values.hpp"
#include "harness/catalog.hpp"

namespace peakline {

Benchmark& Benchmark::summary(std::string text) {
  spec_->summary = std::move(text);
  return *this;
}

Benchmark& Benchmark::counts(std::string unit_of_work, std::string rate_unit) {
  spec_->unit_of_work = std::move(unit_of_work);
  spec_->rate_unit = std::move(rate_unit);
  return *this;
}

Benchmark& Benchmark::axis(const Axis& axis) {
  if (detail::find_axis(spec_->axes, axis.spec().name) != nullptr) {
    throw InvalidArgument(fmt::format("{} has two axes named '{}'", spec_->name, axis.spec().name));
  }
  spec_->axes.push_back(axis.spec());
  return *this;
}

Benchmark& Benchmark::default_types(const std::vector<std::string>& names) {
  if (spec_->problems.front().type_name.empty() || names.empty()) {
    throw InvalidArgument(
        fmt::format("{}: default_types needs a benchmark with types, and a name", spec_->name));
  }
  detail::AxisSpec& types = spec_->axes.front();
  types.normal.clear();
  for (const std::string& name : names) {
    types.normal.push_back(detail::accept_value(types, name));
  }
  return *this;
}

Benchmark& Benchmark::is_peak() {
  spec_->is_peak = true;
  return *this;
}

Benchmark& Benchmark::is_warm() {
  spec_->is_warm = true;
  return *this;
}

Benchmark& Benchmark::is_latency() {
  spec_->is_latency = true;
  return *this;
}

Benchmark& Benchmark::brief_cases(std::function<CaseList(const DeviceInfo&, Effort)> by_device) {
  spec_->brief_cases = std::move(by_device);
  return *this;
}

Benchmark& Benchmark::tunes_library(std::string size_axis, std::vector<Backend> backends) {
  spec_->tuned_size_axis = std::move(size_axis);
  spec_->tuned_backends = std::move(backends);
  return *this;
}

Benchmark Registry::add(const std::string& name, std::vector<detail::ProblemType> problems) {
  if (name.empty() || problems.empty()) {
    throw InvalidArgument("a benchmark needs a name, and at least one type if it has types");
  }
  if (catalog_->find(name) != nullptr) {
    throw InvalidArgument(fmt::format("there is already a benchmark named '{}'", name));
  }
  std::vector<Value> type_names;
  for (const detail::ProblemType& problem : problems) {
    if (!problem.type_name.empty()) {
      type_names.emplace_back(problem.type_name);
    }
    for (const detail::BenchmarkSpec& other : catalog_->benchmarks) {
      if (std::ranges::count(other.problems, problem.identity, &detail::ProblemType::identity) !=
          0) {
        throw InvalidArgument(
            fmt::format("'{}' and '{}' have problem types of one name; rename one, or "
                        "put it in a namespace",
                        other.name, name));
      }
    }
  }
  detail::BenchmarkSpec& spec = catalog_->benchmarks.emplace_back();
  spec.name = name;
  spec.problems = std::move(problems);
  Benchmark benchmark(spec);
  if (!type_names.empty()) {
    benchmark.axis(Axis::choices("type", type_names));
  }
  return benchmark;
}

void Registry::add(const Implementation& implementation, std::type_index problem,
                   detail::Prepare prepare) {
  if (implementation.name.empty()) {
    throw InvalidArgument("an implementation needs a name");
  }
  for (const detail::ImplementationSpec& other : catalog_->implementations) {
    if (other.problem == problem && other.info.backend == implementation.backend &&
        other.info.name == implementation.name) {
      throw InvalidArgument(fmt::format("one problem has two {} implementations named '{}'",
                                        name_of(implementation.backend), implementation.name));
    }
  }
  catalog_->implementations.push_back(
      {.info = implementation, .problem = problem, .prepare = std::move(prepare)});
}

}  // namespace peakline

#pragma once

#include <deque>
#include <peakline/benchmark/registry.hpp>
#include <string>
#include <vector>

namespace peakline::detail {

struct BenchmarkSpec {
  std::string name;
  std::string summary;
  std::string unit_of_work = "an item";
  std::string rate_unit = "items/s";
  bool is_peak = false;
  bool is_warm = false;
  bool is_latency = false;
  std::function<CaseList(const DeviceInfo&, Effort)> brief_cases;  ///< empty to take them all
  bool runs_by_default = true;                                     ///< when no pattern is given
  std::string tuned_size_axis;
  std::vector<Backend> tuned_backends;  ///< where it tunes the library
  std::vector<AxisSpec> axes;
  std::vector<ProblemType> problems;

  /// The problem that a case with these axes sets up.
  [[nodiscard]] const ProblemType& problem_for(const Fields& case_axes) const;
};

struct ImplementationSpec {
  Implementation info;
  std::type_index problem;
  Prepare prepare;
};

/// What the loaded modules have registered. Deques, because registering must not move an entry.
struct Catalog {
  std::deque<BenchmarkSpec> benchmarks;
  std::deque<ImplementationSpec> implementations;

  [[nodiscard]] const BenchmarkSpec* find(std::string_view name) const;

  /// Those of any of the benchmark's problems, own ones first.
  [[nodiscard]] std::vector<const ImplementationSpec*> implementations_of(
      const BenchmarkSpec& benchmark) const;
};

}  // namespace peakline::detail

#pragma once

// From what the user typed to the cases of a device.

#include <map>
#include <string>
#include <vector>

#include "harness/catalog.hpp"
#include "harness/request.hpp"

namespace peakline::detail {

struct ChosenBenchmark {
  const BenchmarkSpec* benchmark = nullptr;
  std::map<std::string, std::vector<Value>> values;  ///< of the axes that were named
};

struct Choice {
  std::vector<ChosenBenchmark> benchmarks;
  std::vector<std::string> implementations;  ///< empty for all
  Effort effort = Effort::normal;
  bool is_brief = false;             ///< benchmarks that have brief cases give only those
  std::vector<std::string> notices;  ///< values that only some of the benchmarks take
};

struct PlannedCase {
  const BenchmarkSpec* benchmark = nullptr;
  Fields axes;
  std::vector<const ImplementationSpec*> implementations;
  // NOLINTNEXTLINE(readability-redundant-member-init): lets callers omit it
  Fields tunable_values{};  ///< set-up sees them as axes, but they are no part of the case
};

/// In the catalog's order; no pattern means all. Throws InvalidArgument if one matches nothing.
[[nodiscard]] std::vector<const BenchmarkSpec*> match_benchmarks(
    const Catalog& catalog, const std::vector<std::string>& patterns);

/// Throws InvalidArgument, with the nearest match, for a name or value that no benchmark takes.
[[nodiscard]] Choice choose(const Catalog& catalog, const Selection& selection);

/// The cases that have an implementation on the device.
[[nodiscard]] std::vector<PlannedCase> plan_cases(const Catalog& catalog, const Choice& choice,
                                                  const DeviceInfo& device);

/// For each benchmark, the place of its first case with the largest number among its axes.
[[nodiscard]] std::vector<std::size_t> largest_cases(const std::vector<PlannedCase>& cases);

}  // namespace peakline::detail

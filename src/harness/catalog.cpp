#include "harness/catalog.hpp"

#include <algorithm>

#include "results/record.hpp"

namespace peakline::detail {

const ProblemType& BenchmarkSpec::problem_for(const Fields& case_axes) const {
  const Value* type = find(case_axes, "type");
  const auto typed =
      std::ranges::find(problems, type != nullptr ? to_text(*type) : "", &ProblemType::type_name);
  return typed == problems.end() ? problems.front() : *typed;
}

const BenchmarkSpec* Catalog::find(std::string_view name) const {
  const auto found = std::ranges::find(benchmarks, name, &BenchmarkSpec::name);
  return found == benchmarks.end() ? nullptr : &*found;
}

std::vector<const ImplementationSpec*> Catalog::implementations_of(
    const BenchmarkSpec& benchmark) const {
  std::vector<const ImplementationSpec*> found;
  for (const ImplementationSpec& implementation : implementations) {
    if (std::ranges::count(benchmark.problems, implementation.problem, &ProblemType::identity) !=
        0) {
      found.push_back(&implementation);
    }
  }
  std::ranges::stable_sort(found, {},
                           [](const ImplementationSpec* spec) { return spec->info.role; });
  return found;
}

}  // namespace peakline::detail

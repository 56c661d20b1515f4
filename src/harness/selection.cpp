#include "harness/selection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <peakline/error.hpp>

#include "harness/axis_syntax.hpp"
#include "harness/axis_values.hpp"
#include "harness/tuning/shape_log.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

constexpr std::size_t most_cases = 100'000;

template <class T>
void add_once(std::vector<T>& list, const T& item) {
  if (std::ranges::find(list, item) == list.end()) {
    list.push_back(item);
  }
}

bool matches(const std::string& pattern, const BenchmarkSpec& benchmark) {
  return fnmatch(pattern.c_str(), benchmark.name.c_str(), FNM_CASEFOLD) == 0;
}

[[noreturn]] void throw_unknown(std::string_view what, std::string_view typed,
                                const std::vector<std::string>& known) {
  throw InvalidArgument(fmt::format("no chosen benchmark has an {} '{}' (they have: {}){}", what,
                                    typed, fmt::join(known, ", "), suggestion(typed, known)));
}

/// A value must suit at least one benchmark with the axis. The others go without it.
void apply_axis(const AxisArgument& argument, Choice& choice) {
  std::vector<std::string> known;
  std::map<std::size_t, std::string> refusals;
  std::map<std::size_t, bool> was_taken;
  for (ChosenBenchmark& chosen : choice.benchmarks) {
    for (const AxisSpec& axis : chosen.benchmark->axes) {
      add_once(known, axis.name);
    }
    const AxisSpec* axis = find_axis(chosen.benchmark->axes, argument.name);
    if (axis == nullptr) {
      continue;
    }
    std::vector<Value>& taken = chosen.values[axis->name];
    const std::vector<Value> values = spelled_values(argument, axis->kind);
    for (std::size_t index = 0; index < values.size(); ++index) {
      try {
        const Value value = accept_value(*axis, values[index]);
        static_cast<void>(recorded_value(*axis, value));  // it may refuse the value too
        add_once(taken, value);
        was_taken[index] = true;
      } catch (const InvalidArgument& refusal) {
        refusals[index] = fmt::format("{}: {}", chosen.benchmark->name, refusal.what());
        choice.notices.push_back("left out of " + refusals[index]);
      }
    }
  }
  if (was_taken.empty() && refusals.empty()) {
    throw_unknown("axis", argument.name, known);
  }
  for (const auto& [index, refusal] : refusals) {
    if (!was_taken.contains(index)) {
      throw InvalidArgument(refusal);
    }
  }
}

void require_implementations(const Catalog& catalog, const Choice& choice) {
  std::vector<std::string> known;
  for (const ChosenBenchmark& chosen : choice.benchmarks) {
    for (const ImplementationSpec* implementation : catalog.implementations_of(*chosen.benchmark)) {
      add_once(known, implementation->info.name);
    }
  }
  for (const std::string& name : choice.implementations) {
    if (std::ranges::count(known, name) == 0) {
      throw_unknown("implementation", name, known);
    }
  }
}

void require_few_cases(const ChosenBenchmark& chosen) {
  std::size_t cases = 1;
  for (const auto& [name, values] : chosen.values) {
    cases *= values.size();
    if (cases > most_cases) {
      throw InvalidArgument(
          fmt::format("the axes give {} more than {} cases", chosen.benchmark->name, most_cases));
    }
  }
}

std::vector<Fields> combinations(const ChosenBenchmark& chosen, const DeviceInfo& device,
                                 Effort effort) {
  std::vector<Fields> cases{Fields{}};
  for (const AxisSpec& axis : chosen.benchmark->axes) {
    const auto named = chosen.values.find(axis.name);
    const bool is_named = named != chosen.values.end();
    const std::vector<Value> values =
        is_named ? named->second : default_values(axis, device, effort);
    if (!is_named && (values.empty() || axis.is_tunable)) {
      continue;
    }
    std::vector<Fields> extended;
    for (const Fields& earlier : cases) {
      for (const Value& value : values) {
        extended.emplace_back(earlier).emplace_back(axis.name, value);
      }
    }
    cases = std::move(extended);
  }
  return cases;
}

/// Keeps the cases that agree with a brief one in every axis that the user did not name.
void keep_brief(std::vector<Fields>& cases, const ChosenBenchmark& chosen, const CaseList& brief) {
  std::erase_if(cases, [&](const Fields& axes) {
    return std::ranges::none_of(brief, [&](const std::vector<Value>& values) {
      for (std::size_t i = 0; i < std::min(values.size(), axes.size()); ++i) {
        if (!chosen.values.contains(axes[i].first) && axes[i].second != values[i]) {
          return false;
        }
      }
      return true;
    });
  });
}

std::int64_t largest_axis(const PlannedCase& planned) {
  std::int64_t largest = 0;
  for (const auto& [name, value] : planned.axes) {
    if (const auto* whole = std::get_if<std::int64_t>(&value)) {
      largest = std::max(largest, *whole);
    }
  }
  return largest;
}

}  // namespace

std::vector<const BenchmarkSpec*> match_benchmarks(const Catalog& catalog,
                                                   const std::vector<std::string>& patterns) {
  std::vector<std::string> names;
  std::vector<const BenchmarkSpec*> matched;
  for (const BenchmarkSpec& benchmark : catalog.benchmarks) {
    names.push_back(benchmark.name);
    const auto names_it = [&](const std::string& pattern) { return matches(pattern, benchmark); };
    if (patterns.empty() ? benchmark.runs_by_default : std::ranges::any_of(patterns, names_it)) {
      matched.push_back(&benchmark);
    }
  }
  for (const std::string& pattern : patterns) {
    if (std::ranges::none_of(matched,
                             [&](const auto* benchmark) { return matches(pattern, *benchmark); })) {
      const std::string nearest = suggestion(pattern, names);
      throw InvalidArgument(
          fmt::format("no benchmark matches '{}'{}", pattern,
                      nearest.empty() ? "; `peakline list` names them" : nearest));
    }
  }
  return matched;
}

Choice choose(const Catalog& catalog, const Selection& selection) {
  Choice choice;
  choice.implementations = selection.implementations;
  choice.effort = selection.effort;
  choice.is_brief = selection.patterns.empty() && selection.effort != Effort::full;
  for (const BenchmarkSpec* benchmark : match_benchmarks(catalog, selection.patterns)) {
    choice.benchmarks.push_back({.benchmark = benchmark, .values = {}});
  }
  for (const std::string& argument : selection.axes) {
    apply_axis(split_axis_argument(argument), choice);
  }
  std::ranges::for_each(choice.benchmarks, require_few_cases);
  require_implementations(catalog, choice);
  return choice;
}

std::vector<PlannedCase> plan_cases(const Catalog& catalog, const Choice& choice,
                                    const DeviceInfo& device) {
  std::vector<PlannedCase> cases;
  for (const ChosenBenchmark& chosen : choice.benchmarks) {
    const std::vector<const ImplementationSpec*> candidates =
        catalog.implementations_of(*chosen.benchmark);
    std::vector<Fields> wanted = combinations(chosen, device, choice.effort);
    if (choice.is_brief && chosen.benchmark->brief_cases) {
      keep_brief(wanted, chosen, chosen.benchmark->brief_cases(device, choice.effort));
    }
    for (const Fields& axes : wanted) {
      const std::type_index problem = chosen.benchmark->problem_for(axes).identity;
      std::vector<const ImplementationSpec*> usable = candidates;
      std::erase_if(usable, [&](const ImplementationSpec* candidate) {
        return candidate->problem != problem || candidate->info.backend != device.backend ||
               (!choice.implementations.empty() &&
                std::ranges::count(choice.implementations, candidate->info.name) == 0);
      });
      if (!usable.empty()) {
        cases.push_back({.benchmark = chosen.benchmark,
                         .axes = axes,
                         .implementations = std::move(usable),
                         .tunable_values = tunable_values(*chosen.benchmark, axes, device)});
      }
    }
  }
  return cases;
}

std::vector<std::size_t> largest_cases(const std::vector<PlannedCase>& cases) {
  std::vector<std::size_t> largest;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    if (largest.empty() || cases[largest.back()].benchmark != cases[index].benchmark) {
      largest.push_back(index);
    } else if (largest_axis(cases[index]) > largest_axis(cases[largest.back()])) {
      largest.back() = index;
    }
  }
  return largest;
}

}  // namespace peakline::detail

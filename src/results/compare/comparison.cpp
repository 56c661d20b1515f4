#include "results/compare/comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "results/statistics.hpp"

namespace peakline::detail {

std::size_t Comparison::count(Verdict verdict) const {
  return static_cast<std::size_t>(std::ranges::count_if(
      cases, [&](const CaseComparison& row) { return row.gates && row.verdict == verdict; }));
}

std::size_t Comparison::ratio_count() const {
  return static_cast<std::size_t>(std::ranges::count_if(
      cases, [](const CaseComparison& row) { return row.gates && row.ratio; }));
}

std::optional<double> Comparison::geometric_mean() const {
  std::vector<double> logs;
  for (const CaseComparison& row : cases) {
    if (row.gates && row.ratio) {
      logs.push_back(std::log(row.ratio->value));
    }
  }
  return logs.empty() ? std::nullopt : std::optional(std::exp(mean(logs)));
}

bool Comparison::has_common_case() const { return ratio_count() + count(Verdict::broken) != 0; }

bool Comparison::fails(bool is_strict) const {
  return count(Verdict::slower) + count(Verdict::broken) != 0 ||
         (is_strict && count(Verdict::missing) + count(Verdict::undecided) != 0);
}

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 8> names{"slower", "faster",  "same", "undecided",
                                                  "broken", "missing", "new",  "unmeasured"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::string_view name_of(Doubt doubt) {
  constexpr std::array<std::string_view, 5> names{"", "too few samples", "contended",
                                                  "interval too wide", "depends on the host"};
  return names.at(static_cast<std::size_t>(doubt));
}

std::string_view name_of(DriftSource source) {
  constexpr std::array<std::string_view, 4> names{"assumed", "cases", "repeats", "history"};
  return names.at(static_cast<std::size_t>(source));
}

}  // namespace peakline::detail

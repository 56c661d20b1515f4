#pragma once

// The parts of a report, each in the file of its name.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "report/document/document.hpp"
#include "report/report.hpp"
#include "report/survey/ranking.hpp"
#include "report/survey/survey.hpp"

namespace peakline::detail::report {

namespace anchor {
inline constexpr const char* baseline = "baseline";
inline constexpr const char* overview = "overview";
inline constexpr const char* problems = "problems";
}  // namespace anchor

/// `findings` are those that other chapters have made.
[[nodiscard]] Chapter summary_chapter(const Survey& survey, const Ranking& ranking,
                                      std::vector<Entry> findings);
[[nodiscard]] Chapter baseline_chapter(const Survey& survey, const Baseline& baseline,
                                       const Request& request, std::vector<Entry>& findings);
[[nodiscard]] Chapter overview_chapter(const Survey& survey, const Ranking& ranking);
[[nodiscard]] Chapter machines_chapter(const Survey& survey);
[[nodiscard]] Chapter benchmarks_chapter(const Survey& survey);

/// It has no blocks if no energy was measured.
[[nodiscard]] Chapter energy_chapter(const Survey& survey);

/// It has no blocks unless `peak.roofline` was measured.
[[nodiscard]] Chapter roofline_chapter(const Survey& survey);

/// It has no blocks if nothing went wrong.
[[nodiscard]] Chapter problems_chapter(const Survey& survey);

/// A row for each standing result.
[[nodiscard]] Grid results_table(const Survey& survey, const Topic& topic);

/// Cases that differ only in one numeric axis, by rising size; or one case, with no `axis`.
struct Sweep {
  std::string axis;
  std::vector<const CaseReadings*> cases;
};

[[nodiscard]] std::vector<Sweep> sweeps_of(const Topic& topic);
[[nodiscard]] std::vector<Chart> curve_charts(const Survey& survey, const Sweep& sweep);
[[nodiscard]] std::vector<Chart> bar_charts(const Survey& survey, const std::vector<Sweep>& sweeps);
[[nodiscard]] std::vector<Chart> ratio_charts(const Survey& survey, const Topic& topic);

/// Those with a change come first.
[[nodiscard]] std::vector<Chart> history_charts(const Survey& survey, const Topic& topic);
[[nodiscard]] std::optional<Entry> history_finding(const Survey& survey);

/// The set-up's label, or nothing if the report has only one.
[[nodiscard]] inline std::string place_of(const Survey& survey, std::size_t setup) {
  return survey.setups.size() > 1 ? survey.setups[setup].label() : "";
}

}  // namespace peakline::detail::report

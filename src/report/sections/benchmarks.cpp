#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>

#include "report/sections/sections.hpp"
#include "report/survey/wording.hpp"
#include "support/text.hpp"

namespace peakline::detail::report {
namespace {

// Of each kind of chart. A full run has hundreds, and its table holds every figure anyway.
constexpr std::size_t charts_in_view = 3;
constexpr std::size_t charts_folded = 24;

Section section_of(const Survey& survey, const Topic& topic) {
  const std::vector<Sweep> sweeps = sweeps_of(topic);
  std::vector<Chart> curves;
  for (const Sweep& sweep : sweeps) {
    std::ranges::move(curve_charts(survey, sweep), std::back_inserter(curves));
  }
  std::array kinds{std::move(curves), bar_charts(survey, sweeps), ratio_charts(survey, topic),
                   history_charts(survey, topic)};

  Section section{topic.benchmark, topic.anchor, {}, {}};
  if (!topic.constants.empty()) {
    section.blocks.emplace_back(parameters_of(topic.constants));
  }
  Fold more;
  std::size_t left_out = 0;
  for (std::vector<Chart>& charts : kinds) {
    const std::size_t kept = std::min(charts.size(), charts_in_view + charts_folded);
    left_out += charts.size() - kept;
    const std::size_t in_view = kept == charts_in_view + 1 ? kept : charts_in_view;
    for (std::size_t i = 0; i < kept; ++i) {
      (i < in_view ? section.blocks : more.blocks).emplace_back(std::move(charts[i]));
    }
  }
  if (!more.blocks.empty()) {
    more.title = counted(more.blocks.size(), "more chart");
    if (left_out != 0) {
      more.blocks.emplace_back(Paragraph{
          fmt::format("That leaves out {}. The table has the newest figure of every case.",
                      counted(left_out, "chart"))});
    }
    section.folds.push_back(std::move(more));
  }
  Grid table = results_table(survey, topic);
  Fold& figures = section.folds.emplace_back();
  figures.title = "Table of " + counted(table.rows.size(), "result");
  figures.blocks.emplace_back(std::move(table));
  return section;
}

}  // namespace

Chapter benchmarks_chapter(const Survey& survey) {
  Chapter chapter{.head = {"Benchmarks", "benchmarks", {}, {}}, .sections = {}};
  for (const Topic& topic : survey.topics) {
    chapter.sections.push_back(section_of(survey, topic));
  }
  if (!chapter.sections.empty()) {
    chapter.head.blocks.emplace_back(
        Paragraph{"Where the samples are known, whiskers span the 95% confidence interval and N "
                  "counts them. With N under 6 they may cover less."});
  }
  return chapter;
}

}  // namespace peakline::detail::report

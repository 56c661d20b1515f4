#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "report/sections/baseline_table.hpp"
#include "report/sections/sections.hpp"
#include "report/survey/scores.hpp"
#include "report/survey/wording.hpp"
#include "support/text.hpp"

namespace peakline::detail::report {
namespace {

constexpr std::size_t tables_in_view = 3;

std::string rule_of(const Baseline& baseline) {
  switch (baseline.kind) {
    case Baseline::Kind::implementation:
      return "is over " + baseline.name + " on the same hardware, or else over its best figure";
    case Baseline::Kind::device: return "is over the device " + baseline.name;
    case Baseline::Kind::run: break;
  }
  return "is over the same implementation and hardware in " + baseline.name +
         ", or else over that run's leading figure";
}

/// Each model is shown once in a section, over its first table.
void add_picture(const CaseReadings& readings, const Request& request, std::set<std::string>& shown,
                 std::vector<Block>& blocks) {
  const Result& result = *best_first(readings.standing, readings.measure).front().result;
  const Value* model = find(result.axes, "model");
  if (model != nullptr && request.picture_of && shown.insert(to_text(*model)).second) {
    blocks.push_back(request.picture_of(result));
  }
}

/// On a phone the table's speed-ups lie off the screen, and these do not.
void add_chart(const Survey& survey, const CaseSpeedUps& speed_ups, std::vector<Block>& blocks) {
  std::vector<Bar> bars;
  for (const SpeedUp& row : speed_ups.rows) {
    if (const auto& ratio = row.ratio; ratio && !row.is_reference()) {
      bars.push_back({dotted({row.implementation, place_of(survey, row.setup)}),
                      words(ratio_text(*ratio)), Estimate{*ratio, *ratio, *ratio},
                      *ratio < 1 ? 1U : 0U});
    }
  }
  std::ranges::sort(bars, std::greater(),
                    [](const Bar& bar) { return bar.length.value_or(Estimate()).value; });
  if (bars.size() > 1) {
    blocks.emplace_back(Chart{"", "speed-up on a log scale · above 1× is better",
                              draw_bars(bars, BarScale::about_one)});
  }
}

Section baseline_section(const Survey& survey, const Topic& topic,
                         const std::vector<CaseSpeedUps>& cases, const BaselineTables& tables,
                         const Request& request) {
  Section section{topic.benchmark, "", {}, {}};
  Fold more{counted(cases.size() - std::min(cases.size(), tables_in_view), "more case"), {}};
  std::set<std::string> shown;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    std::vector<Block>& blocks = i < tables_in_view ? section.blocks : more.blocks;
    const CaseReadings& readings = *cases[i].readings;
    if (!readings.axes.empty()) {
      blocks.emplace_back(parameters_of(readings.axes));
    }
    add_picture(readings, request, shown, blocks);
    if (i < tables_in_view) {
      add_chart(survey, cases[i], blocks);
    }
    blocks.emplace_back(tables.table_of(cases[i]));
  }
  if (!more.blocks.empty()) {
    section.folds.push_back(std::move(more));
  }
  return section;
}

/// Every speed-up but the baseline's own, with what it is of.
using Gains = std::multimap<double, std::string>;

void add_gains(const Survey& survey, const Topic& topic, const std::vector<CaseSpeedUps>& cases,
               Gains& gains) {
  for (const auto& [readings, rows] : cases) {
    for (const SpeedUp& row : rows) {
      if (row.ratio && !row.is_reference()) {
        gains.emplace(
            *row.ratio,
            dotted({survey.topics.size() + cases.size() > 2 ? case_title(topic, *readings) : "",
                    row.implementation, place_of(survey, row.setup)}));
      }
    }
  }
}

Entry finding_of(const Gains& gains, const Baseline& baseline) {
  if (gains.empty()) {
    return words("Nothing here can be compared with " + baseline.name + '.',
                 "No other result has a figure for one of its cases.", Mark::warning);
  }
  const auto& [most, fastest] = *gains.rbegin();
  const auto& [least, slowest] = *gains.begin();
  return words(fmt::format("Over {}, the best speed-up is {}: {}.", baseline.name, ratio_text(most),
                           fastest),
               gains.size() == 1 ? ""
                                 : fmt::format("{} of {} are above 1×. The lowest is {}: {}.",
                                               std::distance(gains.upper_bound(1), gains.end()),
                                               gains.size(), ratio_text(least), slowest));
}

}  // namespace

Chapter baseline_chapter(const Survey& survey, const Baseline& baseline, const Request& request,
                         std::vector<Entry>& findings) {
  Chapter chapter{.head = {"Speed-up", anchor::baseline, {}, {}}, .sections = {}};
  const BaselineTables tables(survey);
  Gains gains;
  for (const Topic& topic : survey.topics) {
    if (const auto cases = speed_ups_of(survey, topic, baseline); !cases.empty()) {
      chapter.sections.push_back(baseline_section(survey, topic, cases, tables, request));
      add_gains(survey, topic, cases, gains);
    }
  }
  const std::size_t left_out = survey.topics.size() - chapter.sections.size();
  chapter.head.blocks.emplace_back(
      Paragraph{fmt::format("Speed-up {}. It comes from the throughputs where there are any. Each "
                            "row has its newest figure.{}",
                            rule_of(baseline),
                            left_out == 0 ? ""
                                          : fmt::format(" The baseline has no result in {}.",
                                                        counted(left_out, "other benchmark")))});
  findings.push_back(finding_of(gains, baseline));
  findings.back().link = anchor::baseline;
  return chapter;
}

}  // namespace peakline::detail::report

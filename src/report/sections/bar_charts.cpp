#include <fmt/format.h>

#include <algorithm>

#include "report/charts/charts.hpp"
#include "report/sections/sections.hpp"
#include "report/summary.hpp"
#include "report/survey/groups.hpp"
#include "report/survey/scores.hpp"
#include "report/survey/wording.hpp"

namespace peakline::detail::report {
namespace {

constexpr std::size_t most_cases_in_a_chart = 16;
constexpr std::size_t most_ratios = 10;

struct Labelled {
  std::string label;
  Reading reading;
};

std::size_t hue_of(Role role) {
  if (role == Role::step) {
    return grey;
  }
  return role == Role::own ? 0 : 1;
}

std::string samples_text(const Result& result) {
  return sample_count(result) == 0 ? "" : fmt::format("N={}", sample_count(result));
}

Chart bar_chart(std::string title, const std::vector<Labelled>& rows, const Measure& measure) {
  std::vector<double> values;
  bool any_verified = false;
  for (const auto& [label, reading] : rows) {
    if (const auto figure = estimate_of(reading, measure)) {
      values.push_back(figure->value);
      any_verified = any_verified || reading.result->verified;
    }
  }
  const Scale scale = scale_for(values, measure);
  std::vector<Bar> bars;
  for (const auto& [label, reading] : rows) {
    const Result& result = *reading.result;
    Bar& bar = bars.emplace_back(
        Bar{label, check_entry(result), estimate_of(reading, measure), hue_of(result.role)});
    if (bar.length) {
      bar.figure =
          words(number_text(bar.length->value / scale.size),
                dotted({flags_text(result), any_verified && !result.verified ? "unverified" : "",
                        samples_text(result)}));
    }
  }
  return {.title = std::move(title),
          .caption = values.empty() ? "no figure"
                                    : dotted({scale.unit, direction_text(measure),
                                              any_verified ? "" : "unverified"}),
          .drawing = draw_bars(bars, BarScale::from_zero)};
}

Chart chart_of_rivals(const Survey& survey, const CaseReadings& readings) {
  const auto implementation = [](const Reading& reading) { return reading.result->implementation; };
  const bool by_setup =
      differ_in(readings.standing, [](const Reading& reading) { return reading.setup; });
  const bool by_implementation = !by_setup || differ_in(readings.standing, implementation);
  std::vector<Labelled> rows;
  for (const Reading& reading : best_first(readings.standing, readings.measure)) {
    rows.push_back({dotted({by_implementation ? implementation(reading) : "",
                            by_setup ? place_of(survey, reading.setup) : ""}),
                    reading});
  }
  return bar_chart(dotted({case_label(readings.varying),
                           by_setup ? "" : place_of(survey, rows[0].reading.setup)}),
                   rows, readings.measure);
}

/// Cases with one result each have no rival but one another.
void add_charts_of_loners(const Survey& survey, const std::vector<const CaseReadings*>& loners,
                          std::vector<Chart>& charts) {
  for (const auto& alike : group_by(loners, [](const CaseReadings* readings) {
         return fmt::format("{} {} {}", readings->standing[0].setup, readings->measure.unit,
                            name_of(readings->measure.better));
       })) {
    std::vector<Labelled> rows;
    for (const CaseReadings* readings : alike) {
      const Reading& reading = readings->standing[0];
      const std::string label = case_label(readings->varying);
      rows.push_back({label.empty() ? reading.result->implementation : label, reading});
      if (rows.size() == most_cases_in_a_chart || readings == alike.back()) {
        charts.push_back(bar_chart(place_of(survey, reading.setup), rows, readings->measure));
        rows.clear();
      }
    }
  }
}

/// The largest of those that have the most figures.
const CaseReadings* fullest_case(const Sweep& sweep) {
  return *std::ranges::max_element(
      sweep.cases.rbegin(), sweep.cases.rend(), {}, [](const CaseReadings* readings) {
        return std::ranges::count(readings->standing, Status::ok,
                                  [](const Reading& reading) { return reading.result->status; });
      });
}

}  // namespace

std::vector<Chart> bar_charts(const Survey& survey, const std::vector<Sweep>& sweeps) {
  std::vector<Chart> charts;
  std::vector<const CaseReadings*> loners;
  for (const Sweep& sweep : sweeps) {
    if (const CaseReadings* readings = fullest_case(sweep); readings->standing.size() == 1) {
      loners.push_back(readings);
    } else {
      charts.push_back(chart_of_rivals(survey, *readings));
    }
  }
  add_charts_of_loners(survey, loners, charts);
  return charts;
}

std::vector<Chart> ratio_charts(const Survey& survey, const Topic& topic) {
  std::vector<Chart> charts;
  const std::vector<Duel> all = duels_of(topic);
  const bool is_one_chart =
      all.size() <= most_ratios && differ_in(all, [](const Duel& duel) { return duel.own.setup; });
  for (auto& duels :
       group_by(all, [&](const Duel& duel) { return is_one_chart ? 0 : duel.own.setup; })) {
    std::string caption = "above 1×, ours is faster";
    if (duels.size() > most_ratios) {
      caption += fmt::format(" · the best {0} and worst {0} of {1}", most_ratios / 2, duels.size());
      duels.erase(duels.begin() + most_ratios / 2, duels.end() - most_ratios / 2);
    }
    std::vector<Bar> bars;
    for (const Duel& duel : duels) {
      const std::string label = dotted({case_label(duel.readings->varying),
                                        is_one_chart ? place_of(survey, duel.own.setup) : ""});
      bars.push_back({label.empty() ? duel.own.result->implementation : label,
                      words(ratio_text(duel.ratio.value), duel.peer.result->implementation),
                      duel.ratio, hue_of(duel.ratio.value < 1 ? Role::peer : Role::own)});
    }
    charts.push_back({dotted({"Against the best peer",
                              is_one_chart ? "" : place_of(survey, duels[0].own.setup)}),
                      caption, draw_bars(bars, BarScale::about_one)});
  }
  return charts;
}

}  // namespace peakline::detail::report

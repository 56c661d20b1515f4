#include <fmt/format.h>

#include <initializer_list>

#include "report/sections/sections.hpp"
#include "report/sensor_text.hpp"
#include "report/summary.hpp"
#include "report/survey/scores.hpp"
#include "report/survey/wording.hpp"

namespace peakline::detail::report {
namespace {

Entry error_entry(const Reading& reading, const Measure& measure) {
  const auto figure = estimate_of(reading, measure);
  if (!figure || figure->low == figure->high || !is_comparable(figure->value)) {
    return {};
  }
  const double error = (figure->high - figure->low) / 2 / figure->value;
  return number("±" + share_text(error), error);
}

Entry count_entry(std::size_t count) {
  return count == 0 ? Entry() : number(std::to_string(count), static_cast<double>(count));
}

void add_run_problems(const Survey& survey, Grid& grid) {
  const auto add = [&](std::string device, Entry what, std::string reason) {
    grid.rows.push_back(
        {gap_entry(), words(std::move(device)), {}, std::move(what), words(std::move(reason))});
  };
  for (const Setup& setup : survey.setups) {
    if (!setup.device->error.empty()) {
      add(setup.label(), words("GIVEN UP", "", Mark::bad), setup.device->error);
    }
  }
  for (const Run* run : survey.runs) {
    if (run->interrupted) {
      add("", words("interrupted", "", Mark::warning),
          fmt::format("The run of {} was stopped before its end.",
                      dotted({run->started, run->label})));
    }
  }
}

}  // namespace

Grid results_table(const Survey& survey, const Topic& topic) {
  Grid grid;
  grid.headings = {words("Case"),  words("Device"),   words("Implementation"),
                   words("Time"),  words("Rate"),     words("Error"),
                   words("N"),     words("Of limit"), words("Against the best peer"),
                   words("Check"), words("Sensors"),  words("Remarks")};
  for (const CaseReadings& readings : topic.cases) {
    for (const Reading& reading : readings.standing) {
      const Result& result = *reading.result;
      grid.rows.push_back(
          {words(case_label(readings.varying)), words(place_of(survey, reading.setup)),
           words(result.implementation,
                 result.role == Role::peer ? result.implementation_version : ""),
           time_entry(result), rate_entry(result), error_entry(reading, readings.measure),
           count_entry(sample_count(result)), limit_entry(result),
           duel_entry(duel_of(topic, readings, reading)), check_entry(result),
           words(dotted({power_text(result), state_text({&result})})),
           words(dotted(
               {result.reason, flags_text(result), result.remark, to_text(result.annotations)}))});
    }
  }
  return grid;
}

Chapter problems_chapter(const Survey& survey) {
  Grid grid;
  grid.headings = {words("Case"), words("Device"), words("Implementation"), words("Outcome"),
                   words("Reason")};
  add_run_problems(survey, grid);
  for (const Status status : {Status::wrong, Status::failed, Status::skipped}) {
    for (const Topic& topic : survey.topics) {
      for (const CaseReadings& readings : topic.cases) {
        for (const Reading& reading : readings.standing) {
          if (const Result& result = *reading.result; result.status == status) {
            grid.rows.push_back(
                {words(case_title(topic, readings)), words(place_of(survey, reading.setup)),
                 words(result.implementation), check_entry(result), words(result.reason)});
            grid.rows.back().front().link = topic.anchor;
          }
        }
      }
    }
  }
  Chapter chapter{.head = {"Problems", anchor::problems, {}, {}}, .sections = {}};
  if (!grid.rows.empty()) {
    chapter.head.blocks.emplace_back(
        Paragraph{"These have no figure, and count in no mean or ratio."});
    chapter.head.blocks.emplace_back(std::move(grid));
  }
  return chapter;
}

}  // namespace peakline::detail::report

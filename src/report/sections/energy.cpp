#include <algorithm>

#include "report/charts/charts.hpp"
#include "report/sections/sections.hpp"
#include "report/sensor_text.hpp"
#include "report/survey/wording.hpp"
#include "results/sensed.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace peakline::detail::report {
namespace {

constexpr std::size_t most_power_bars = 12;

Entry sensed_entry(const Result& result, const char* counter, std::string text) {
  const auto value = sensed::number(result.counters, counter);
  return value ? number(std::move(text), *value) : Entry();
}

std::string joules_text(double joules) {
  if (joules >= 1) {
    return number_text(joules) + " J";
  }
  return joules >= 1e-3 ? number_text(1e3 * joules) + " mJ" : number_text(1e6 * joules) + " uJ";
}

Row energy_row(const std::string& title, const std::string& place, const Result& result) {
  const auto read = [&](const char* name) {
    return sensed::number(result.counters, name).value_or(0);
  };
  const std::string unit = result.rate ? result.rate->unit : "";
  return {words(title),
          words(place),
          words(result.implementation == "peakline" ? "" : result.implementation),
          sensed_entry(result, sensed::watts, power_text(result)),
          sensed_entry(result, sensed::joules, joules_text(read(sensed::joules))),
          sensed_entry(result, sensed::work_per_joule, per_joule_text(result)),
          sensed_entry(result, sensed::load_rate, format_rate(read(sensed::load_rate), unit)),
          words(dotted({state_text({&result}), energy_caveat(result)}))};
}

Chart power_chart(std::vector<Bar> bars) {
  std::ranges::stable_sort(bars, std::greater(), [](const Bar& bar) { return bar.figure.order; });
  const bool is_all = bars.size() <= most_power_bars;
  bars.resize(std::min(bars.size(), most_power_bars));
  return {"Power", is_all ? "with the work per joule" : "the highest, with the work per joule",
          draw_bars(bars, BarScale::from_zero)};
}

}  // namespace

Chapter energy_chapter(const Survey& survey) {
  Grid grid;
  grid.headings = {
      words("Case"),     words("Device"),    words("Implementation"),  words("Power"),
      words("One call"), words("Per joule"), words("Rate under load"), words("Conditions")};
  std::vector<Bar> bars;
  for (const Topic& topic : survey.topics) {
    for (const CaseReadings& readings : topic.cases) {
      for (const Reading& reading : readings.standing) {
        const Result& result = *reading.result;
        const double watts = sensed::number(result.counters, sensed::watts).value_or(0);
        if (watts <= 0 || result.status != Status::ok) {
          continue;
        }
        Row& row = grid.rows.emplace_back(
            energy_row(case_title(topic, readings), place_of(survey, reading.setup), result));
        row.front().link = topic.anchor;
        bars.push_back({dotted({row[0].text, row[2].text, energy_caveat(result), row[1].text}),
                        number(power_text(result), watts, per_joule_text(result)),
                        Estimate{watts, watts, watts}, result.role == Role::peer ? 1U : 0U});
      }
    }
  }
  Chapter chapter{.head = {"Energy", "energy", {}, {}}, .sections = {}};
  if (!grid.rows.empty()) {
    chapter.head.blocks = {
        Paragraph{
            "Each call was repeated back to back, with no cache flush. The power is the whole "
            "board's or the CPU packages', with what they draw when idle."},
        power_chart(std::move(bars))};
    chapter.head.folds.push_back({"Table of " + counted(grid.rows.size(), "load"), {grid}});
  }
  return chapter;
}

}  // namespace peakline::detail::report

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "report/summary.hpp"
#include "report/tracking/tracking.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace peakline::detail {
namespace {

constexpr std::size_t most_histories_in_full = 8;

/// The newest values as bars. Less than a tenth is not stretched to the full height.
std::string sparkline(const std::vector<double>& values) {
  constexpr std::array<std::string_view, 8> bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  constexpr std::size_t longest = 24;
  const auto shown = std::span(values).last(std::min(longest, values.size()));
  const auto [least, most] = std::ranges::minmax(shown);
  const double range = std::max(0.1, std::log(most) - std::log(least));
  std::string line;
  for (const double value : shown) {
    line += bars.at(static_cast<std::size_t>(7.99 * (std::log(value) - std::log(least)) / range));
  }
  return line;
}

Cell change_cell(const MarkedHistory& marked, const LevelChange& change) {
  const double ratio = marked.speed_ratio(change);
  return {.text = fmt::format("{:.2f}× {}", std::max(ratio, 1 / ratio),
                              ratio > 1 ? "faster" : "slower"),
          .tone = ratio > 1 ? Tone::good : Tone::bad};
}

Passage history_in_full(const MarkedHistory& marked) {
  const auto& [key, scale, points] = marked.history;
  Passage passage;
  const std::string axes = case_with_mode(key);
  passage.heading =
      fmt::format("{}{}{}{}{} on {}", key.benchmark, axes.empty() ? "" : " ", axes,
                  key.implementation.empty() ? "" : " by ", key.implementation, key.device);
  passage.table.columns = {
      {"run", Align::right},  {"date (UTC)"},      {"label"}, {"commit"}, {"time", Align::right},
      {"rate", Align::right}, {"±", Align::right}, {""},      {"change"}};
  for (const HistoryPoint& point : points) {
    const CaseFigure& figure = point.figure;
    const FigureScale rate{.is_time = false, .unit = figure.unit, .better = figure.better};
    passage.table.rows.push_back(
        {{std::to_string(point.run)},
         {date_to_the_minute(point.date)},
         {point.label},
         {abbreviated_commit(point.commit)},
         {figure.seconds > 0 ? format_seconds(figure.seconds) : ""},
         {figure.rate > 0 ? value_on_scale(figure.rate, rate) : ""},
         {figure.error > 0 ? fmt::format("{:.1f}%", 100 * figure.error) : ""},
         {figure.cpu_wait > 0 ? "contended" : "", Tone::warning},
         {}});
  }
  for (const LevelChange& change : marked.changes) {
    passage.table.rows[change.index].back() = change_cell(marked, change);
  }
  return passage;
}

Passage history_overview(std::span<const MarkedHistory> histories) {
  Passage passage;
  passage.table.columns = {{"device"}, {"benchmark"},          {"case"},
                           {"by"},     {"runs", Align::right}, {"newest", Align::right},
                           {"trend"},  {"last change"}};
  std::size_t changed = 0;
  for (const MarkedHistory& marked : histories) {
    const auto& [key, scale, points] = marked.history;
    const std::vector<double> values = marked.history.values();
    Cell last_change;
    if (!marked.changes.empty()) {
      ++changed;
      const HistoryPoint& point = points[marked.changes.back().index];
      last_change = change_cell(marked, marked.changes.back());
      last_change.text += fmt::format(" from run {}{}", point.run,
                                      point.label.empty() ? "" : " (" + point.label + ')');
    }
    passage.table.rows.push_back({{key.device},
                                  {key.benchmark},
                                  {case_with_mode(key)},
                                  {other_implementation(key)},
                                  {std::to_string(points.size())},
                                  {value_on_scale(values.back(), scale)},
                                  {sparkline(values)},
                                  last_change});
  }
  passage.heading =
      fmt::format("{}, of which {} changed", counted(histories.size(), "case"), changed);
  return passage;
}

}  // namespace

std::vector<Passage> history_passages(std::span<const MarkedHistory> histories) {
  std::vector<Passage> passages;
  if (histories.size() <= most_histories_in_full) {
    std::ranges::transform(histories, std::back_inserter(passages), history_in_full);
  }
  if (histories.size() > 1) {
    passages.push_back(history_overview(histories));
  }
  if (histories.size() > most_histories_in_full) {
    passages.back().notes.push_back(fmt::format(
        "Choose at most {} cases with -a, -d and --impl to see each run.", most_histories_in_full));
  }
  return passages;
}

std::string value_on_scale(double value, const FigureScale& scale) {
  if (scale.is_time) {
    return format_seconds(value);
  }
  // Another tool's unit may have a prefix already.
  const bool takes_prefix = scale.unit.ends_with("/s") && scale.unit.find(' ') == std::string::npos;
  return takes_prefix ? format_rate(value, scale.unit)
                      : fmt::format("{:.5g} {}", value, scale.unit);
}

std::string case_with_mode(const CaseKey& key) {
  const std::string axes = case_label(key.axes);
  return axes + (axes.empty() || key.mode.empty() ? "" : " ") + key.mode;
}

std::string other_implementation(const CaseKey& key) {
  return key.implementation == "peakline" ? "" : key.implementation;
}

}  // namespace peakline::detail

#include "results/history.hpp"
#include "results/contention.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>

#include "report/sections/line_chart.hpp"
#include "report/sections/sections.hpp"
#include "report/summary.hpp"
#include "report/survey/groups.hpp"
#include "report/survey/scores.hpp"
#include "report/survey/wording.hpp"
#include "results/changes.hpp"
#include "support/text.hpp"

namespace peakline::detail::report {
namespace {

/// One implementation's figures, oldest first.
struct Track {
  std::vector<Reading> readings;
  std::vector<LevelChange> changes;
};

/// A case on one model of device.
struct Past {
  const CaseReadings* readings;
  std::string place;
  std::vector<Track> tracks;
};

Track track_of(std::vector<Reading> readings, const Measure& measure) {
  std::vector<double> values;
  std::vector<double> errors;
  for (const Reading& reading : readings) {
    values.push_back(estimate_of(reading, measure).value_or(Estimate()).value);
    const CaseFigure figure = case_figure(*reading.result).value_or(CaseFigure());
    errors.push_back(figure.error + most_log_slowdown(figure.cpu_wait));
  }
  return {std::move(readings), find_changes(values, errors)};
}

/// Runs that stand side by side elsewhere are a history only if several days lie between them.
bool is_worth_a_line(const std::vector<Reading>& readings) {
  return std::ranges::any_of(readings, [](const Reading& reading) { return !reading.stands; }) ||
         group_by(readings, [](const Reading& reading) { return day_of(*reading.run); }).size() > 2;
}

std::vector<Past> pasts_of(const Survey& survey, const Topic& topic) {
  const bool is_alone = survey.device_count() == 1;
  std::vector<Past> pasts;
  for (const CaseReadings& readings : topic.cases) {
    std::vector<Reading> figures = readings.all;
    std::erase_if(figures, [&](const Reading& reading) {
      return !is_comparable(estimate_of(reading, readings.measure).value_or(Estimate()).value);
    });
    const auto hardware = [&](const Reading& reading) {
      return survey.setups[reading.setup].hardware;
    };
    for (const auto& on_device : group_by(figures, hardware)) {
      if (!is_worth_a_line(on_device)) {
        continue;
      }

      Past& past = pasts.emplace_back(Past{&readings, is_alone ? "" : hardware(on_device[0]), {}});
      for (auto& by_one : group_by(
               on_device, [](const Reading& reading) { return reading.result->implementation; })) {
        past.tracks.push_back(track_of(std::move(by_one), readings.measure));
      }
    }
  }
  return pasts;
}

/// A place for each run, in order. Times of day are shown where the days are all one.
std::vector<Tick> run_marks(const Survey& survey, const Past& past,
                            std::map<const Run*, double>& places) {
  for (const Track& track : past.tracks) {
    for (const Reading& reading : track.readings) {
      places[reading.run] = 0;
    }
  }
  std::vector<const Run*> runs = survey.runs;
  std::erase_if(runs, [&](const Run* run) { return !places.contains(run); });
  const bool spans_days = differ_in(runs, [](const Run* run) { return day_of(*run); });
  std::vector<Tick> marks;
  for (const Run* run : runs) {
    const std::string text = spans_days ? day_of(*run) : time_of(*run);
    places[run] = static_cast<double>(marks.size());
    marks.push_back({places[run], text.empty() ? "undated" : text});
  }
  return marks;
}

Chart chart_of_past(const Survey& survey, const Past& past) {
  const Measure& measure = past.readings->measure;
  std::map<const Run*, double> places;
  const std::vector<Tick> marks = run_marks(survey, past, places);
  std::vector<Series> lines;
  bool has_changed = false;
  for (const auto& [readings, changes] : past.tracks) {
    Series line{readings[0].result->implementation, {}, lines.size() % hue_count};
    for (const Reading& reading : readings) {
      const Run& run = *reading.run;
      line.points.push_back(
          point_of(reading, measure, places.at(&run),
                   dotted({line.name, run.started, run.label, run.commit.substr(0, 8)}))
              .value_or(Point()));
    }
    for (const LevelChange& change : changes) {
      line.points[change.index].is_ringed = has_changed = true;
    }
    lines.push_back(std::move(line));
  }
  return {
      dotted({"History", case_label(past.readings->varying), past.place}),
      dotted({direction_text(measure), has_changed ? "a ring marks a change" : "no clear change"}),
      draw_figures(std::move(lines), ruler_through("runs, oldest first", marks, false), measure)};
}

Entry change_entry(const Topic& topic, const Past& past, const Reading& first, double ratio) {
  const bool is_gain = (ratio > 1) == (past.readings->measure.better == Better::higher);
  const std::string day = day_of(*first.run);
  Entry entry = words("",
                      fmt::format("{} became {} {}{}.",
                                  dotted({case_title(topic, *past.readings),
                                          first.result->implementation, past.place}),
                                  ratio_text(std::max(ratio, 1 / ratio)),
                                  is_gain ? "better" : "worse", day.empty() ? "" : " on " + day),
                      is_gain ? Mark::good : Mark::warning);
  entry.link = topic.anchor;
  return entry;
}

}  // namespace

std::vector<Chart> history_charts(const Survey& survey, const Topic& topic) {
  std::vector<Chart> changed;
  std::vector<Chart> steady;
  for (const Past& past : pasts_of(survey, topic)) {
    const bool is_steady =
        std::ranges::all_of(past.tracks, [](const Track& track) { return track.changes.empty(); });
    (is_steady ? steady : changed).push_back(chart_of_past(survey, past));
  }
  std::ranges::move(steady, std::back_inserter(changed));
  return changed;
}

std::optional<Entry> history_finding(const Survey& survey) {
  std::multimap<double, Entry> by_size;
  for (const Topic& topic : survey.topics) {
    for (const Past& past : pasts_of(survey, topic)) {
      for (const auto& [readings, changes] : past.tracks) {
        for (const LevelChange& change : changes) {
          by_size.emplace(std::abs(std::log(change.ratio)),
                          change_entry(topic, past, readings[change.index], change.ratio));
        }
      }
    }
  }
  if (by_size.empty()) {
    return std::nullopt;
  }
  Entry largest = by_size.rbegin()->second;
  largest.text = counted(by_size.size(), "change") + " over time.";
  largest.note.insert(0, by_size.size() > 1 ? "The largest: " : "");
  return largest;
}

}  // namespace peakline::detail::report

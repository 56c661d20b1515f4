#include "report/survey/survey.hpp"

#include <algorithm>
#include <map>

#include "report/survey/groups.hpp"
#include "report/survey/setups.hpp"
#include "results/cluster/soak.hpp"
#include "results/formats/figures.hpp"
#include "results/history.hpp"
#include "support/text.hpp"

namespace peakline::detail::report {
namespace {

bool has_figure(const Result& result) {
  return result.status == Status::ok && (result.rate || result.seconds);
}

Measure natural_measure(const Result& result) {
  if (result.seconds && result.rate && result.rate->unit == "loads/s") {
    return {};  // a latency, whose time is that of one load
  }
  return result.rate ? Measure{false, result.rate->unit, result.rate->better} : Measure{};
}

/// Google Benchmark puts a case's arguments in its name, as in "BM_copy/1024/threads:2".
std::string benchmark_of(const Reading& reading) {
  const std::string& name = reading.result->benchmark;
  return reading.run->source.format == "gbench" ? name.substr(0, name.find('/')) : name;
}

/// With any from its name. Warm and cold figures are not to be mixed, so the mode counts as one.
Fields axes_of(const Reading& reading) {
  const Result& result = *reading.result;
  Fields axes = result.axes;
  const auto parts =
      split(std::string_view(result.benchmark).substr(benchmark_of(reading).size()), '/');
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const auto named = split(parts[i], ':');
    const bool has_name = named.size() == 2;
    axes.emplace_back(has_name ? std::string(named[0]) : "arg" + std::to_string(i),
                      value_of_text(has_name ? named[1] : parts[i]));
  }
  if (result.mode == "warm" || result.mode == soak_mode) {
    axes.emplace_back(result.mode == soak_mode ? "mode" : "cache", result.mode);
  }
  return axes;
}

std::string key_of_case(const Reading& reading) { return axes_key(axes_of(reading)); }

/// A later run replaces an earlier one's result, unless it only skipped the case.
void mark_replaced(std::vector<Reading>& readings) {
  using Row = std::pair<std::size_t, std::string_view>;
  std::map<Row, const Reading*> newest;
  for (const Reading& reading : readings) {
    const Reading*& kept = newest[{reading.setup, reading.result->implementation}];
    if (kept == nullptr || reading.result->status != Status::skipped ||
        kept->result->status == Status::skipped) {
      kept = &reading;
    }
  }
  for (Reading& reading : readings) {
    reading.stands = newest.at({reading.setup, reading.result->implementation})->run == reading.run;
  }
}

CaseReadings case_of(std::vector<Reading> readings, Measure measure) {
  mark_replaced(readings);
  CaseReadings made;
  made.axes = axes_of(readings.front());
  made.measure = std::move(measure);
  for (const Reading& reading : readings) {
    const Value* model_name = find(reading.result->counters, "model_name");
    if (model_name != nullptr && find(made.axes, "model") != nullptr) {
      set(made.axes, "model", *model_name);
    }
    if (reading.stands) {
      made.standing.push_back(reading);
    }
    if (reading.stands && reading.result->role == Role::peer) {
      made.peers.push_back(reading);
    }
  }
  made.all = std::move(readings);
  return made;
}

/// Rates are compared where all have one unit, and else times. With neither, the case is split.
void add_case(const std::vector<Reading>& readings, std::vector<CaseReadings>& cases) {
  std::vector<Measure> measures;
  bool all_timed = true;
  for (const Reading& reading : readings) {
    if (const Result& result = *reading.result; has_figure(result)) {
      all_timed = all_timed && result.seconds;
      if (std::ranges::count(measures, natural_measure(result)) == 0) {
        measures.push_back(natural_measure(result));
      }
    }
  }
  if (measures.size() != 1 && all_timed) {
    cases.push_back(case_of(readings, {}));
    return;
  }
  const auto measure_of = [&](const Reading& reading) {
    return has_figure(*reading.result)
               ? std::ranges::find(measures, natural_measure(*reading.result))
               : measures.begin();
  };
  for (const auto& alike : group_by(readings, measure_of)) {
    cases.push_back(case_of(alike, *measure_of(alike.front())));
  }
}

void part_the_axes(Topic& topic) {
  for (const auto& axis : topic.cases.front().axes) {
    if (std::ranges::all_of(topic.cases, [&](const CaseReadings& other) {
          return std::ranges::count(other.axes, axis) != 0;
        })) {
      topic.constants.push_back(axis);
    }
  }
  for (CaseReadings& readings : topic.cases) {
    readings.varying = readings.axes;
    std::erase_if(readings.varying,
                  [&](const auto& axis) { return find(topic.constants, axis.first) != nullptr; });
  }
}

}  // namespace

std::string host_of(const Run& run) {
  const Value* host = find(run.system, "host");
  return host != nullptr ? to_text(*host) : "";
}

std::string day_of(const Run& run) { return run.started.substr(0, run.started.find('T')); }

std::string time_of(const Run& run) {
  const std::size_t mark = run.started.find('T');
  return mark == std::string::npos ? "" : run.started.substr(mark + 1, 5);
}

std::size_t Survey::device_count() const {
  return group_by(setups, [](const Setup& setup) { return setup.hardware; }).size();
}

std::size_t Survey::node_count() const {
  std::size_t most = 0;
  for (const Run* run : runs) {
    most = std::max(most, run->nodes.size());
  }
  return most;
}

Survey survey_of(const std::vector<Run>& runs, const std::vector<std::string>& apart) {
  Survey survey;
  for (const Run& run : runs) {
    survey.runs.push_back(&run);
  }
  std::ranges::sort(survey.runs, {}, [](const Run* run) {
    return std::pair<std::string_view, const Run*>(run->started, run);
  });
  SetupIndex index = find_setups(survey.runs, apart);
  survey.setups = std::move(index.setups);

  std::vector<Reading> readings;
  for (const Run* run : survey.runs) {
    std::map<std::string_view, std::size_t> setup_by_id;
    for (const DeviceRecord& device : run->devices) {
      if (const auto place = index.place_of.find(&device); place != index.place_of.end()) {
        setup_by_id[device.id] = place->second;
      }
    }
    for (const Result& result : run->results) {
      readings.push_back({.result = &result, .run = run, .setup = setup_by_id.at(result.device)});
    }
  }
  for (const auto& of_benchmark : group_by(readings, benchmark_of)) {
    Topic& topic = survey.topics.emplace_back();
    topic.benchmark = benchmark_of(of_benchmark.front());
    topic.anchor = "benchmark-" + std::to_string(survey.topics.size());
    for (const auto& of_case : group_by(of_benchmark, key_of_case)) {
      add_case(of_case, topic.cases);
    }
    part_the_axes(topic);
  }
  return survey;
}

}  // namespace peakline::detail::report

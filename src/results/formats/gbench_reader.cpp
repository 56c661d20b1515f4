// Google Benchmark's JSON. The repetitions and aggregates of a benchmark make one result.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <map>
#include <set>

#include "results/formats/base_unit.hpp"
#include "results/formats/dates.hpp"
#include "results/formats/figures.hpp"
#include "results/formats/formats.hpp"
#include "results/formats/readers.hpp"
#include "results/statistics.hpp"

namespace peakline::detail {
namespace {

struct BenchmarkRows {
  std::string name;
  std::vector<JsonView> repetitions;
  std::map<std::string, JsonView> aggregates;
};

/// The benchmark that a row belongs to, and which aggregate of it the row is, if any.
std::pair<std::string, std::string> identify_row(const JsonView& row,
                                                 const std::set<std::string>& all_names) {
  const std::string name = row["name"].required().text();
  const std::size_t last_bar = name.rfind('_');
  const std::string stem = name.substr(0, last_bar);
  const std::string suffix = last_bar == std::string::npos ? "" : name.substr(last_bar + 1);
  // Early files have only the suffix, which a benchmark's own name may have too.
  const bool is_aggregate = row["run_type"].exists()
                                ? row["run_type"].text() == "aggregate"
                                : (suffix == "mean" || suffix == "median" || suffix == "stddev") &&
                                      all_names.contains(stem + "_mean") &&
                                      all_names.contains(stem + "_stddev");
  if (!is_aggregate) {
    return {name, ""};
  }
  return {row["run_name"].exists() ? row["run_name"].text() : stem,
          row["aggregate_name"].exists() ? row["aggregate_name"].text() : suffix};
}

double time_of_row(const JsonView& row, std::string_view key) {
  const BaseUnit unit = base_unit(row["time_unit"].exists() ? row["time_unit"].text() : "ns");
  if (unit.name != "s") {
    row["time_unit"].refuse("is not a unit of time");
  }
  return unit.scale(row[key].number().value_or(std::nan("")));
}

Fields counters_of_row(const JsonView& row) {
  const auto bookkeeping = {"name",
                            "family_index",
                            "per_family_instance_index",
                            "run_name",
                            "run_type",
                            "repetitions",
                            "repetition_index",
                            "aggregate_name",
                            "aggregate_unit",
                            "real_time",
                            "cpu_time"};
  Fields counters = row.fields();
  std::erase_if(counters, [&](const auto& field) {
    return std::ranges::count(bookkeeping, field.first) != 0;
  });
  return counters;
}

/// The row itself is among `rows`, and its counters stand for them all.
void read_counters(const JsonView& row, const std::vector<JsonView>& rows, Result& result) {
  result.counters = counters_of_row(row);
  const bool has_items = row["items_per_second"].exists();
  const std::string_view key = has_items ? "items_per_second" : "bytes_per_second";
  std::vector<double> rates;
  for (const JsonView& other : rows) {
    if (const auto rate = other[key].number()) {
      rates.push_back(*rate);
    }
  }
  if (!rates.empty()) {
    set_rate_beside_time(result, estimate_median(rates).median, has_items ? "items/s" : "B/s");
  }
  std::erase_if(result.counters, [&](const auto& field) {
    return field.first == key || field.first == "time_unit";
  });
  if (row["cpu_time"].exists()) {
    set(result.counters, "cpu_seconds", time_of_row(row, "cpu_time"));
  }
}

void read_repetitions(const std::vector<JsonView>& rows, Result& result) {
  ToolFigure figure;
  figure.unit = "s";
  for (const JsonView& row : rows) {
    if (row["error_occurred"].flag() || row["skipped"].flag()) {
      const std::string reason = row["error_message"].text() + row["skip_message"].text();
      reject(result, row["error_occurred"].flag() ? Status::failed : Status::skipped,
             reason.empty() ? "the file gives no reason" : reason);
      return;
    }
    figure.samples.push_back(time_of_row(row, "real_time"));
  }
  figure.value = mean(figure.samples);
  set_figure(result, figure);
  if (result.seconds) {
    const auto distance = [&](double time) { return std::abs(time - result.seconds->median); };
    const auto middle = std::ranges::min_element(figure.samples, {}, distance);
    read_counters(rows[static_cast<std::size_t>(middle - figure.samples.begin())], rows, result);
  }
}

void read_aggregates(const std::map<std::string, JsonView>& rows, Result& result) {
  const auto centre = rows.find(rows.contains("median") ? "median" : "mean");
  if (centre == rows.end()) {
    reject(result, Status::failed, "the file has no repetition, mean or median of it");
    return;
  }
  const double median = time_of_row(centre->second, "real_time");
  const auto time = [&](const char* name, double otherwise) {
    return rows.contains(name) ? time_of_row(rows.at(name), "real_time") : otherwise;
  };
  set_summarised_time(result, {.mean = time("mean", median),
                               .median = median,
                               .deviation = time("stddev", 0),
                               .count = centre->second["repetitions"].number().value_or(0)});
  read_counters(centre->second, {centre->second}, result);
}

Result result_of_rows(const BenchmarkRows& rows) {
  Result result = imported_result(rows.name, "cpu", "gbench");
  if (rows.repetitions.empty()) {
    read_aggregates(rows.aggregates, result);
  } else {
    read_repetitions(rows.repetitions, result);
  }
  for (const auto& [name, row] : rows.aggregates) {
    if (name == "cv" || row["aggregate_unit"].text() == "percentage") {
      set(result.counters, name, row["real_time"].value());
    } else if (name != "mean" && name != "median" && name != "stddev") {
      set(result.counters, name + "_seconds", time_of_row(row, "real_time"));
    }
  }
  return result;
}

void read_context(const JsonView& context, Run& run) {
  run.started = parse_date(context["date"].text()).value_or("");
  for (auto& [name, value] : context.fields()) {
    if (name != "date" || run.started.empty()) {
      set(run.system, name == "host_name" ? "host" : name, std::move(value));
    }
  }
  run.devices.push_back(imported_device("cpu", context["host_name"].text()));
  run.devices.back().kind = "cpu";
}

}  // namespace

std::vector<Run> read_gbench(const JsonView& file) {
  Run run = imported_run("gbench");
  read_context(file["context"], run);
  const std::vector<JsonView> rows = file["benchmarks"].items();
  std::set<std::string> names;
  for (const JsonView& row : rows) {
    names.insert(row["name"].text());
  }
  std::vector<BenchmarkRows> benchmarks;
  std::map<std::pair<std::string, std::size_t>, std::size_t> place_of;
  for (const JsonView& row : rows) {
    if (!row["real_time"].exists() && (row["big_o"].exists() || row["rms"].exists())) {
      add_note(run, fmt::format("{} is a fit, and not a time: {}", row["name"].text(),
                                to_text(counters_of_row(row))));
      continue;
    }
    const auto [name, aggregate] = identify_row(row, names);
    const auto [place, is_new] =
        place_of.try_emplace({name, row["family_index"].count()}, benchmarks.size());
    BenchmarkRows& benchmark = is_new ? benchmarks.emplace_back() : benchmarks[place->second];
    benchmark.name = name;
    if (aggregate.empty()) {
      benchmark.repetitions.push_back(row);
    } else if (benchmark.aggregates.size() == most_fields ||
               !benchmark.aggregates.emplace(aggregate, row).second) {
      add_note(run, fmt::format("a further {} of {} is left out", aggregate, name));
    }
  }
  for (const BenchmarkRows& benchmark : benchmarks) {
    add_result(run, result_of_rows(benchmark));
  }
  return {std::move(run)};
}

}  // namespace peakline::detail

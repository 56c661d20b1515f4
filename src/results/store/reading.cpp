// Finding, listing and loading runs, and the histories of their cases.

#include <algorithm>
#include <iterator>
#include <map>

#include "results/store/rows.hpp"
#include "results/store/store.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

constexpr std::size_t shortest_id_prefix = 8;

std::int64_t row_limit(std::size_t count) {
  return static_cast<std::int64_t>(std::min<std::size_t>(count, INT64_MAX));
}

/// The N of `last~N`.
std::optional<std::uint32_t> steps_back(std::string_view name) {
  constexpr std::string_view prefix = "last~";
  if (name == "last") {
    return 0;
  }
  return name.starts_with(prefix) ? parse_number<std::uint32_t>(name.substr(prefix.size()))
                                  : std::nullopt;
}

std::vector<std::string> column_of_texts(const Database& database, const char* sql) {
  std::vector<std::string> texts;
  for (Statement row(database, sql); row.next();) {
    texts.push_back(row.text(0));
  }
  return texts;
}

}  // namespace

std::optional<std::int64_t> Store::find(const std::string& name) const {
  const Database& database = for_reading();
  std::int64_t found = 0;
  const auto try_next = [&](const char* sql, const auto& parameter) {
    if (found == 0) {
      found = Statement(database, sql).with(parameter).only_integer();
    }
  };
  if (const auto number = parse_number<std::int64_t>(name)) {
    try_next("SELECT number FROM runs WHERE number = ?", *number);
  }
  if (const auto back = steps_back(name)) {
    try_next("SELECT number FROM runs ORDER BY number DESC LIMIT 1 OFFSET ?", std::int64_t{*back});
  }
  try_next("SELECT max(number) FROM runs WHERE label = ? AND label != ''", name);
  try_next("SELECT number FROM runs WHERE id = ?", name);
  if (name.size() >= shortest_id_prefix) {
    try_next("SELECT iif(count(*) = 1, number, 0) FROM runs WHERE instr(id, ?) = 1",
             lower_case(name));
  }
  return found == 0 ? std::nullopt : std::optional(found);
}

Run Store::load(std::int64_t number) const {
  const Database& database = for_reading();
  const Transaction snapshot(database, Access::read);
  Run run = load_heading(database, number);
  Statement row(database, "SELECT record FROM results WHERE run = ? ORDER BY position");
  for (row.with(number); row.next();) {
    run.results.push_back(result_of_record(database, row.text(0)));
  }
  return run;
}

std::size_t Store::size() const {
  return static_cast<std::size_t>(
      Statement(for_reading(), "SELECT count(*) FROM runs").only_integer());
}

std::vector<std::string> Store::labels() const {
  return column_of_texts(for_reading(), "SELECT DISTINCT label FROM runs WHERE label != ''");
}

std::vector<ListedRun> Store::list(std::size_t last) const {
  const Database& database = for_reading();
  Statement row(database,
                "SELECT number, strftime('%Y-%m-%dT%H:%M:%SZ', time, 'unixepoch'), finished, "
                "results, record FROM runs ORDER BY number DESC LIMIT ?");
  std::vector<ListedRun> runs;
  for (row.with(row_limit(last)); row.next();) {
    runs.push_back({.number = row.integer(0),
                    .date = row.text(1),
                    .is_finished = row.integer(2) != 0,
                    .results = static_cast<std::size_t>(row.integer(3)),
                    .run = run_of_record(database, row.text(4))});
  }
  std::ranges::reverse(runs);
  return runs;
}

std::vector<std::string> Store::benchmarks() const {
  return column_of_texts(for_reading(), "SELECT DISTINCT benchmark FROM series ORDER BY benchmark");
}

std::vector<CaseKey> Store::cases(const std::string& benchmark) const {
  const Database& database = for_reading();
  Statement row(
      database,
      "SELECT axes, implementation, mode, device FROM series WHERE benchmark = ? ORDER BY number");
  std::vector<CaseKey> keys;
  for (row.with(benchmark); row.next();) {
    keys.push_back({.benchmark = benchmark,
                    .axes = axes_of_record(database, row.text(0)),
                    .implementation = row.text(1),
                    .mode = row.text(2),
                    .device = row.text(3)});
  }
  return keys;
}

std::vector<std::vector<HistoryPoint>> Store::points(std::span<const CaseKey> cases,
                                                     std::size_t last) const {
  const Database& database = for_reading();
  const Transaction snapshot(database, Access::read);
  Statement series(database, find_series_sql);
  Statement row(
      database,
      "SELECT run, device_id, seconds, rate, unit, lower_is_better, verified, error, "
      "cpu_wait FROM figures WHERE series = ? ORDER BY time DESC, run DESC, position DESC LIMIT ?");
  Statement run_row(database,
                    "SELECT label, strftime('%Y-%m-%dT%H:%M:%SZ', time, 'unixepoch'), git_commit "
                    "FROM runs WHERE number = ?");
  std::map<std::int64_t, HistoryPoint> blank_points;
  const auto blank_point = [&](std::int64_t run) -> const HistoryPoint& {
    HistoryPoint& point = blank_points[run];
    if (point.run == 0 && run_row.with(run).next()) {
      point.run = run;
      point.label = run_row.text(0);
      point.date = run_row.text(1);
      point.commit = run_row.text(2);
    }
    return point;
  };

  std::vector<std::vector<HistoryPoint>> all;
  for (const CaseKey& key : cases) {
    series.with(key.benchmark, axes_key(key.axes), key.implementation, key.mode, key.device);
    std::vector<HistoryPoint>& points = all.emplace_back();
    for (row.with(series.only_integer(), row_limit(last)); row.next();) {
      HistoryPoint& point = points.emplace_back(blank_point(row.integer(0)));
      point.device_id = row.text(1);
      point.figure = {.seconds = row.real(2),
                      .rate = row.real(3),
                      .unit = row.text(4),
                      .better = row.integer(5) != 0 ? Better::lower : Better::higher,
                      .verified = row.integer(6) != 0,
                      .error = row.real(7),
                      .cpu_wait = row.real(8)};
    }
    std::ranges::reverse(points);
  }
  return all;
}

std::vector<CaseHistory> Store::history(const std::string& benchmark, std::size_t last) const {
  const std::vector<CaseKey> keys = cases(benchmark);
  std::vector<std::vector<HistoryPoint>> all = points(keys, last);
  std::vector<CaseHistory> histories;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    std::ranges::move(split_by_scale(keys[i], std::move(all[i])), std::back_inserter(histories));
  }
  return histories;
}

}  // namespace peakline::detail

// Adding, changing and removing runs.

#include <algorithm>
#include <numeric>

#include "results/store/rows.hpp"
#include "results/store/store.hpp"

namespace peakline::detail {
namespace {

struct RunRow {
  std::int64_t number = 0;  ///< 0 if there is none
  bool is_finished = false;
  std::size_t results = 0;
};

RunRow find_run_row(const Database& database, const std::string& id) {
  Statement row(database, "SELECT number, finished, results FROM runs WHERE id = ?");
  if (!row.with(id).next()) {
    return {};
  }
  return {.number = row.integer(0),
          .is_finished = row.integer(1) != 0,
          .results = static_cast<std::size_t>(row.integer(2))};
}

std::int64_t insert_run_row(const Database& database, const Run& run) {
  Statement(database,
            "INSERT INTO runs (id, label, time, git_commit, finished, results, record) VALUES "
            "(?, ?, coalesce(strftime('%s', ?), strftime('%s', 'now')), ?, 0, 0, ?)")
      .with(run.id, run.label, run.started, run.commit, to_record(run))
      .run();
  return Statement(database, "SELECT last_insert_rowid()").only_integer();
}

void update_heading(const Database& database, std::int64_t number, const Run& run) {
  Statement(database, "UPDATE runs SET label = ?, record = ? WHERE number = ?")
      .with(run.label, to_record(run), number)
      .run();
}

/// The user may have labelled or annotated the run while it was being measured.
Run with_edits(Run run, const Run& stored) {
  run.label = stored.label;
  run.annotations = stored.annotations;
  for (DeviceRecord& device : run.devices) {
    const auto edited = std::ranges::find(stored.devices, device.id, &DeviceRecord::id);
    if (edited != stored.devices.end()) {
      device.annotations = edited->annotations;
    }
  }
  return run;
}

std::vector<std::size_t> every_position(std::span<const Result> results) {
  std::vector<std::size_t> positions(results.size());
  std::iota(positions.begin(), positions.end(), std::size_t{0});
  return positions;
}

void put_results(const Database& database, std::int64_t number, const Run& run,
                 std::span<const Result> results, std::span<const std::size_t> positions) {
  Statement put_result(database, "INSERT OR REPLACE INTO results VALUES (?, ?, ?)");
  Statement drop_figure(database, "DELETE FROM figures WHERE run = ? AND position = ?");
  Statement put_figure(database,
                       "INSERT INTO figures VALUES (?1, (SELECT time FROM runs WHERE number = ?2), "
                       "?2, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  Statement find_series(database, find_series_sql);
  Statement add_series(database, "INSERT INTO series VALUES (NULL, ?, ?, ?, ?, ?, ?)");
  const auto series_of = [&](const CaseKey& key) {
    const std::string axes = axes_key(key.axes);
    find_series.with(key.benchmark, axes, key.implementation, key.mode, key.device);
    if (const std::int64_t found = find_series.only_integer(); found != 0) {
      return found;
    }
    add_series
        .with(key.benchmark, axes, key.implementation, key.mode, key.device, to_record(key.axes))
        .run();
    return find_series.with().only_integer();
  };

  const DeviceModels models = device_models(run);
  for (const std::size_t index : positions) {
    const Result& result = results[index];
    const auto position = static_cast<std::int64_t>(index);
    put_result.with(number, position, to_record(result)).run();
    drop_figure.with(number, position).run();
    if (const auto figure = case_figure(result)) {
      put_figure
          .with(series_of(case_key(result, models)), number, position, result.device,
                figure->seconds, figure->rate, figure->unit,
                static_cast<std::int64_t>(figure->better == Better::lower),
                static_cast<std::int64_t>(figure->verified), figure->error, figure->cpu_wait)
          .run();
    }
  }
  Statement(database, "UPDATE runs SET results = ? WHERE number = ?")
      .with(static_cast<std::int64_t>(results.size()), number)
      .run();
}

/// A run that the store lacks is written whole, whatever has `changed`.
std::int64_t put_run(const Database& database, std::int64_t number, const Run& run,
                     std::span<const Result> results, std::span<const std::size_t> changed) {
  if (number == 0) {
    number = insert_run_row(database, run);
    put_results(database, number, run, results, every_position(results));
  } else {
    update_heading(database, number, with_edits(run, load_heading(database, number)));
    put_results(database, number, run, results, changed);
  }
  return number;
}

}  // namespace

std::vector<AddedRun> Store::add(std::span<const Run> runs) {
  const Database& database = for_writing();
  const Transaction transaction(database, Access::write);
  std::vector<AddedRun> added;
  for (const Run& run : runs) {
    const RunRow row = find_run_row(database, run.id);
    if (row.is_finished || row.results > run.results.size()) {
      added.push_back({.number = row.number, .is_new = false});
      continue;
    }
    const std::int64_t number =
        put_run(database, row.number, run, run.results, every_position(run.results));
    Statement(database, "UPDATE runs SET finished = 1 WHERE number = ?").with(number).run();
    added.push_back({.number = number, .is_new = true});
  }
  transaction.commit();
  return added;
}

void Store::save_progress(const Run& run, std::span<const Result> results,
                          std::span<const std::size_t> changed) {
  const Database& database = for_writing();
  const Transaction transaction(database, Access::write);
  put_run(database, find_run_row(database, run.id).number, run, results, changed);
  transaction.commit();
}

void Store::edit(std::int64_t number, const std::function<void(Run&)>& change) {
  const Database& database = for_writing();
  const Transaction transaction(database, Access::write);
  Run run = load_heading(database, number);
  change(run);
  update_heading(database, number, run);
  transaction.commit();
}

void Store::remove(std::span<const std::int64_t> numbers) {
  const Database& database = for_writing();
  const Transaction transaction(database, Access::write);
  for (const std::int64_t number : numbers) {
    Statement(database, "DELETE FROM figures WHERE run = ?").with(number).run();
    Statement(database, "DELETE FROM results WHERE run = ?").with(number).run();
    Statement(database, "DELETE FROM runs WHERE number = ?").with(number).run();
  }
  database.execute(
      "DELETE FROM series WHERE NOT EXISTS (SELECT 1 FROM figures WHERE series = series.number)");
  transaction.commit();
}

}  // namespace peakline::detail

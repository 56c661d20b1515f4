#include "results/store/schema.hpp"

#include <fmt/format.h>

#include <array>
#include <cstddef>
#include <cstdint>

namespace peakline::detail {
namespace {

constexpr std::int64_t store_application_id = 0x506B4C6E;  // "PkLn"

// The `record` columns hold everything, as the result file does, so a new field needs no new
// version. The other columns are taken from them, for finding things quickly.
constexpr const char* schema_version_1 = R"(
CREATE TABLE runs (
  number     INTEGER PRIMARY KEY AUTOINCREMENT, -- never given out twice
  id         TEXT NOT NULL UNIQUE,
  label      TEXT NOT NULL,
  time       INTEGER NOT NULL, -- Unix seconds: when it started, or else when it was stored
  git_commit TEXT NOT NULL,
  finished   INTEGER NOT NULL, -- 0 while it is being measured, and if that process died
  results    INTEGER NOT NULL, -- how many
  record     TEXT NOT NULL     -- JSON, without the results
);
CREATE INDEX runs_by_label ON runs (label);

-- One case by one implementation on one model of device.
CREATE TABLE series (
  number         INTEGER PRIMARY KEY,
  benchmark      TEXT NOT NULL,
  axes_key       TEXT NOT NULL, -- the axes in one spelling and order
  implementation TEXT NOT NULL,
  mode           TEXT NOT NULL,
  device         TEXT NOT NULL,
  axes           TEXT NOT NULL, -- JSON, as first seen
  UNIQUE (benchmark, axes_key, implementation, mode, device)
);

CREATE TABLE results (
  run      INTEGER NOT NULL REFERENCES runs,
  position INTEGER NOT NULL,
  record   TEXT NOT NULL, -- JSON
  PRIMARY KEY (run, position)
);

-- A row for each result that has a figure, kept in the order that a history reads them.
CREATE TABLE figures (
  series          INTEGER NOT NULL REFERENCES series,
  time            INTEGER NOT NULL, -- the run's
  run             INTEGER NOT NULL REFERENCES runs,
  position        INTEGER NOT NULL,
  device_id       TEXT NOT NULL,
  seconds         REAL NOT NULL,    -- the median, or 0
  rate            REAL NOT NULL,    -- or 0
  unit            TEXT NOT NULL,    -- of the rate
  lower_is_better INTEGER NOT NULL, -- of the rate
  verified        INTEGER NOT NULL,
  error           REAL NOT NULL,    -- half the 95% interval as a share of the figure, or 0
  cpu_wait        REAL NOT NULL,    -- the share of the time spent waiting for a CPU
  PRIMARY KEY (series, time, run, position)
) WITHOUT ROWID;
CREATE UNIQUE INDEX figures_by_run ON figures (run, position);
)";

/// Call it in a transaction, since another process may be making the store.
std::size_t checked_version(const Database& database, std::size_t latest) {
  const auto ask = [&](const char* sql) { return Statement(database, sql).only_integer(); };
  const std::int64_t application = ask("PRAGMA application_id");
  const auto version = static_cast<std::size_t>(ask("PRAGMA user_version"));
  if (application != store_application_id &&
      (application != 0 || version != 0 || ask("SELECT count(*) FROM sqlite_master") != 0)) {
    database.refuse("is another program's database; name another with --store");
  }
  if (version > latest) {
    database.refuse(
        fmt::format("is from a newer Peakline (its version is {}, and this one reads up to {}); "
                    "upgrade, or name another with --store",
                    version, latest));
  }
  return version;
}

}  // namespace

std::span<const char* const> schema_steps() {
  static constexpr std::array steps{schema_version_1};
  return steps;
}

void migrate(const Database& database, std::span<const char* const> steps) {
  if (const Transaction reading(database, Access::read);
      checked_version(database, steps.size()) == steps.size()) {
    return;
  }
  const Transaction writing(database, Access::write);
  for (const char* step : steps.subspan(checked_version(database, steps.size()))) {
    database.execute(step);
  }
  database.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                               store_application_id, steps.size())
                       .c_str());
  writing.commit();
}

}  // namespace peakline::detail

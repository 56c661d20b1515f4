// Tables kept by hand, in CSV or Markdown, and the CSV that we export.

#include <fmt/format.h>

#include <map>
#include <peakline/error.hpp>
#include <set>
#include <sstream>
#include <utility>

#include "results/formats/figures.hpp"
#include "results/formats/readers.hpp"
#include "results/formats/table/arrange.hpp"
#include "results/formats/table/date_column.hpp"
#include "results/formats/table/markdown_tables.hpp"
#include "results/formats/table/rows.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

/// Whatever is in no other format ends here, so the refusal speaks of them all.
CsvReader open_table(std::istream& input, const std::string& name, std::size_t lines_above) {
  try {
    return {input, name, {"benchmark", "seconds|value"}, lines_above};
  } catch (const InvalidArgument& error) {
    throw InvalidArgument(
        fmt::format("{}. Nor is it a result file of Peakline, nvbench, Google Benchmark, Phoronix, "
                    "BabelStream or clpeak",
                    error.what()));
  }
}

void read_csv_rows(const std::string& csv, const std::string& name, std::size_t lines_above,
                   TableRows& read) {
  std::istringstream input(csv);
  CsvReader table = open_table(input, name, lines_above);
  read_rows(table, read);
}

/// False if no table in it has a benchmark column.
bool read_markdown_rows(const std::string& text, const std::string& name, TableRows& read) {
  bool is_found = false;
  for (const auto& [lines_above, csv] : find_markdown_tables(text)) {
    if (lower_case(csv.substr(0, csv.find('\n'))).find("\"benchmark\"") == std::string::npos) {
      add_note(read.noted,
               fmt::format("the table at line {} has no benchmark column", lines_above + 1));
    } else {
      read_csv_rows(csv, name, lines_above, read);
      is_found = true;
    }
  }
  return is_found;
}

/// A run for each date.
std::vector<Run> runs_of_rows(std::vector<TableRow> rows) {
  std::vector<Run> runs;
  std::map<std::pair<std::string, std::string>, std::size_t> place_of;
  std::set<std::pair<std::size_t, std::string>> devices;
  for (TableRow& row : rows) {
    const auto [place, is_new] = place_of.try_emplace({row.run, row.date}, runs.size());
    if (is_new) {
      Run& run = runs.emplace_back(imported_run("table"));
      run.id = row.run;
      run.label = row.label;
      run.started = row.date;
    }
    Run& run = runs[place->second];
    if (devices.emplace(place->second, row.result.device).second) {
      run.devices.push_back(imported_device(row.result.device, row.device_name));
    }
    run.results.push_back(std::move(row.result));
  }
  return runs;
}

}  // namespace

std::vector<Run> read_tables(const std::string& text, const std::string& name) {
  TableRows read;
  if (!read_markdown_rows(text, name, read)) {
    read_csv_rows(text, name, 0, read);
  }
  read_dates(read);
  std::vector<Run> runs = runs_of_rows(std::move(read.rows));
  for (Run& run : runs) {
    run.source.notes = std::exchange(read.noted.source.notes, {});
    arrange_cases(run, read.other_columns);
    move_annotations_to_devices(run, read.other_columns);
  }
  return runs;
}

}  // namespace peakline::detail

#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "results/record.hpp"
#include "support/csv_reader.hpp"

namespace peakline::detail {

struct TableRow {
  Result result;  ///< with every other column in its annotations
  std::size_t number = 0;
  std::string date;

  // Only a table that we exported has these.
  std::string run;
  std::string label;
  std::string device_name;
};

/// What a file's tables hold.
struct TableRows {
  std::vector<TableRow> rows;
  std::vector<std::string> other_columns;
  Run noted;  ///< for its notes alone, which go to the first run
};

/// Appends to `read`. A row of words alone, such as a footnote, becomes a note.
void read_rows(CsvReader& table, TableRows& read);

}  // namespace peakline::detail

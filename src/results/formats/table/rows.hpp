#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "results/record.hpp"
#include "support/csv_reader.hpp"

namespace peakline::detail {

struct TableRow {
  Result result;  ///< with every other column in its annotations
  std::string date;

  // Only a table that we exported has these.
  std::string run;
  std::string label;
  std::string device_name;
};

/// Appends to `rows`. A row of words alone, such as a footnote, becomes a note of `noted`.
void read_rows(CsvReader& table, std::vector<TableRow>& rows, Run& noted);

}  // namespace peakline::detail

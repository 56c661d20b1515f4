#pragma once

// The columns of our own CSV that a table kept by hand lacks.

#include <cstddef>

#include "results/formats/table/rows.hpp"

namespace peakline::detail {

/// How many of the first columns are ours: all of them, or 0 in any other table.
[[nodiscard]] std::size_t count_exported_columns(const CsvReader& table);

void read_exported_columns(CsvReader& table, TableRow& row);

}  // namespace peakline::detail

#pragma once

// A table's cells, as people and spreadsheets write them.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "results/formats/figures.hpp"
#include "support/csv_reader.hpp"

namespace peakline::detail {

using TableColumn = std::optional<std::size_t>;

/// Empty if there is no such column. An apostrophe that guards a formula is dropped.
[[nodiscard]] std::string text_in(const CsvReader& table, TableColumn column);

/// A number, and the unit after it if there is one. Nothing for a gap, such as "", "-" or "N/A".
[[nodiscard]] std::optional<ToolFigure> figure_in(CsvReader& table, TableColumn column);

[[nodiscard]] std::optional<Better> better_in(const CsvReader& table, TableColumn column);

/// A cell of any other column, the same in whichever country it was saved.
[[nodiscard]] Value annotation_of(std::string_view heading, const std::string& cell,
                                  char decimal_mark);

}  // namespace peakline::detail

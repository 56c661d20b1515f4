#include "results/formats/table/rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <map>

#include "results/formats/base_unit.hpp"
#include "results/formats/formats.hpp"
#include "results/formats/table/cells.hpp"
#include "results/formats/table/exported_columns.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

struct KnownColumns {
  explicit KnownColumns(const CsvReader& table)
      : benchmark(table.column("benchmark")),
        device(table.find_column("device")),
        implementation(table.find_column("implementation")),
        seconds(table.find_column("seconds")),
        value(table.find_column("value")),
        unit(table.find_column("unit")),
        better(table.find_column("better")),
        date(table.find_column("date")) {}

  [[nodiscard]] bool has(std::size_t column) const {
    const auto all = {
        TableColumn(benchmark), device, implementation, seconds, value, unit, better, date};
    return std::ranges::count(all, TableColumn(column)) != 0;
  }

  std::size_t benchmark;
  TableColumn device, implementation, seconds, value, unit, better, date;
};

using NamedColumns = std::vector<std::pair<std::string, std::size_t>>;

NamedColumns other_columns(const CsvReader& table, const KnownColumns& known, std::size_t first) {
  NamedColumns others;
  std::map<std::string, int> times_seen;
  for (std::size_t column = first; column < table.headings().size(); ++column) {
    const std::string& heading = table.headings()[column];
    std::string name = heading.empty() ? fmt::format("column {}", column + 1) : short_name(heading);
    if (const int times = ++times_seen[name]; times > 1) {
      name += fmt::format(" ({})", times);
    }
    if (!known.has(column)) {
      others.emplace_back(std::move(name), column);
    }
  }
  return others;
}

void take_figure(CsvReader& table, std::size_t column, ToolFigure figure, Result& result) {
  set_figure(result, std::move(figure));
  if (result.status != Status::ok) {
    table.refuse_cell(column, "is not a possible time or figure");
  }
}

void read_figures(CsvReader& table, const KnownColumns& columns, Result& result) {
  const std::string unit = text_in(table, columns.unit);
  const std::optional<Better> better = better_in(table, columns.better);
  if (auto value = figure_in(table, columns.value)) {
    value->unit = value->unit.empty() ? unit : value->unit;
    value->better = better;
    take_figure(table, columns.value.value_or(0), *value, result);
  }
  if (auto time = figure_in(table, columns.seconds)) {
    const std::size_t column = columns.seconds.value_or(0);
    const BaseUnit beside = base_unit(unit);
    if (result.seconds || (!result.rate && beside.name == "s" && beside.scale(1) != 1)) {
      table.refuse_cell(column, fmt::format("is beside a time in '{}'; give the time once, under "
                                            "seconds or under value",
                                            single_line(unit)));
    }
    time->unit = time->unit.empty() ? "s" : time->unit;
    if (base_unit(time->unit).name != "s") {
      table.refuse_cell(column, "is not a time");
    }
    take_figure(table, column, *time, result);
  }
  if (!result.seconds && !result.rate) {
    reject(result, Status::skipped, "the table has no figure for it");
  }
}

/// Where other columns name a case, a row with one cell is a footnote or a subheading.
std::string lone_remark(const CsvReader& table, const KnownColumns& columns) {
  std::string remark;
  for (std::size_t column = 0; column < table.headings().size(); ++column) {
    if (const std::string_view cell = table.text(column); !cell.empty()) {
      if (!remark.empty() || column == columns.seconds || column == columns.value) {
        return {};
      }
      remark = cell;
    }
  }
  const bool could_be_a_gap =
      !columns.device && !columns.implementation && !table.text(columns.benchmark).empty();
  return could_be_a_gap ? "" : remark;
}

/// A spreadsheet's last row of sums names no device, as the rows above it do.
bool is_total(const CsvReader& table, const KnownColumns& columns) {
  const auto words = {"total", "totals", "average", "mean", "geomean"};
  return (columns.device || columns.implementation) && text_in(table, columns.device).empty() &&
         text_in(table, columns.implementation).empty() &&
         std::ranges::count(words, lower_case(text_in(table, columns.benchmark))) != 0;
}

void type_annotations(Fields& annotations, char decimal_mark) {
  for (auto& [name, value] : annotations) {
    value = annotation_of(name, to_text(value), decimal_mark);
  }
}

}  // namespace

void read_rows(CsvReader& table, TableRows& read) {
  std::vector<TableRow>& rows = read.rows;
  if (table.headings().size() > most_fields) {
    table.refuse_row(fmt::format("it has more than the limit of {} columns", most_fields));
  }
  const KnownColumns columns(table);
  const std::size_t exported = count_exported_columns(table);
  const NamedColumns others = other_columns(table, columns, exported);
  for (const auto& [name, column] : others) {
    if (std::ranges::count(read.other_columns, name) == 0) {
      read.other_columns.push_back(name);
    }
  }
  if (read.other_columns.size() > most_fields) {
    table.refuse_row(fmt::format("the tables have more than the limit of {} columns", most_fields));
  }
  const std::size_t first = rows.size();
  while (table.next_row()) {
    const std::string remark =
        is_total(table, columns) ? text_in(table, columns.benchmark) : lone_remark(table, columns);
    if (!remark.empty()) {
      add_note(read.noted, fmt::format("row {} is not a result: {}", table.row_number(), remark));
      continue;
    }
    if (rows.size() == most_results) {
      table.refuse_row(fmt::format("it is past the limit of {} rows", most_results));
    }
    TableRow& row = rows.emplace_back();
    const std::string device = text_in(table, columns.device);
    row.result =
        imported_result(text_in(table, columns.benchmark), device.empty() ? unknown_device : device,
                        text_in(table, columns.implementation));
    if (row.result.benchmark.empty()) {
      table.refuse_cell(columns.benchmark, "names no benchmark; fill it in on every row");
    }
    row.date = text_in(table, columns.date);
    row.number = table.row_number();
    read_figures(table, columns, row.result);
    if (exported != 0) {
      read_exported_columns(table, row);
    }
    for (const auto& [name, column] : others) {
      if (std::string cell = text_in(table, column); !cell.empty()) {
        row.result.annotations.emplace_back(name, std::move(cell));
      }
    }
  }
  // Only now is the decimal mark known.
  for (std::size_t row = first; row < rows.size(); ++row) {
    type_annotations(rows[row].result.annotations, table.decimal_mark());
  }
}

}  // namespace peakline::detail

#include "results/formats/table/date_column.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <peakline/error.hpp>
#include <utility>

#include "results/formats/dates.hpp"
#include "results/formats/figures.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

/// 0 if it is not one.
int month_named(std::string_view word) {
  constexpr std::array names{"jan", "feb", "mar", "apr", "may", "jun",
                             "jul", "aug", "sep", "oct", "nov", "dec"};
  const auto* found = std::ranges::find(names, lower_case(word.substr(0, 3)));
  return found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

/// "25/3/2026 10:00", "3/25/2026" or "Mar 25, 2026", with the day first if that is wanted or sure.
std::optional<std::string> parse_year_last(std::string_view cell, bool is_day_first) {
  std::array<std::string_view, 3> parts;
  for (std::string_view& part : parts) {
    cell.remove_prefix(std::min(cell.find_first_not_of("/-, "), cell.size()));
    part = cell.substr(0, cell.find_first_of("/-, "));
    cell.remove_prefix(part.size());
  }
  const int named = month_named(parts[0]) + month_named(parts[1]);
  const bool starts_with_day = named != 0 ? month_named(parts[1]) != 0 : is_day_first;
  const std::size_t day = starts_with_day ? 0 : 1;
  const std::string month = named != 0 ? std::to_string(named) : std::string(parts.at(1 - day));
  return parse_date(fmt::format("{}-{}-{}{}", parts[2], month, parts.at(day), cell));
}

std::optional<std::string> parse_cell_date(const std::string& cell, bool is_day_first) {
  // A spreadsheet counts days from the end of 1899; these are the years 1982 to 2091.
  if (const auto serial = parse_number<int>(cell);
      serial && *serial >= 30'000 && *serial < 70'000) {
    return format_date(std::chrono::sys_days(std::chrono::year(1899) / 12 / 30) +
                       std::chrono::days(*serial));
  }
  const auto year_first = cell.empty() ? std::optional(cell) : parse_date(cell);
  return year_first ? year_first : parse_year_last(cell, is_day_first);
}

void keep_dates_as_text(TableRows& read, const TableRow& odd) {
  add_note(read.noted, fmt::format("row {}: '{}' is not a date, so that column is kept as text",
                                   odd.number, odd.date));
  read.other_columns.emplace_back("date");
  for (TableRow& row : read.rows) {
    if (!row.date.empty()) {
      set(row.result.annotations, "date", std::exchange(row.date, {}));
    }
  }
}

}  // namespace

void read_dates(TableRows& read) {
  const auto first_misfit = [&](bool is_day_first) {
    return std::ranges::find_if(
        read.rows, [&](const TableRow& row) { return !parse_cell_date(row.date, is_day_first); });
  };
  const auto with_day_first = first_misfit(true);
  const auto with_month_first = first_misfit(false);
  if (std::max(with_day_first, with_month_first) != read.rows.end()) {
    keep_dates_as_text(read, *std::max(with_day_first, with_month_first));
    return;
  }
  const bool is_day_first = with_day_first == read.rows.end();
  for (TableRow& row : read.rows) {
    const auto date = parse_cell_date(row.date, is_day_first);
    if (with_day_first == with_month_first && date != parse_cell_date(row.date, false)) {
      throw InvalidArgument(fmt::format(
          "row {}, column date: '{}' could start with the day or the month; write it as 2026-12-25",
          row.number, single_line(row.date)));
    }
    row.date = date.value_or("");
  }
}

}  // namespace peakline::detail

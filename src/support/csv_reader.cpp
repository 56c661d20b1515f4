#include "support/csv_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <peakline/error.hpp>
#include <utility>

#include "support/local_number.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

constexpr std::string_view known_separators = ",;\t|";

/// Continues the last of `cells` with `text`. Returns whether that ends within quotes.
bool append_cells(std::string_view text, std::string_view separators, bool is_quoted,
                  std::vector<std::string>& cells) {
  while (!text.empty()) {
    if (!is_quoted) {
      const std::size_t end = text.find_first_of(separators);
      if (trim(text.substr(0, end)).starts_with('"')) {
        text.remove_prefix(text.find('"') + 1);
        is_quoted = true;
        continue;
      }
      cells.back() += text.substr(0, end);
      if (end == std::string_view::npos) {
        break;
      }
      cells.emplace_back();
      text.remove_prefix(end + 1);
      continue;
    }
    const std::size_t quote = text.find('"');
    cells.back() += text.substr(0, quote);
    if (quote == std::string_view::npos) {
      break;
    }
    text.remove_prefix(quote + 1);
    is_quoted = text.starts_with('"');
    if (is_quoted) {
      cells.back() += '"';
      text.remove_prefix(1);
    }
  }
  return is_quoted;
}

/// NumPy starts a header with '#', and files that were joined keep their byte-order marks.
std::string heading_of(std::string_view cell) {
  for (const std::string_view prefix : {"\xEF\xBB\xBF", "#"}) {
    cell = trim(cell);
    cell.remove_prefix(cell.starts_with(prefix) ? prefix.size() : 0);
  }
  return std::string(trim(cell));
}

std::string single_spaced(std::string_view row) {
  std::string text(trim(row));
  std::ranges::replace(text, '\t', ' ');
  const auto repeats =
      std::ranges::unique(text, [](char a, char b) { return a == ' ' && b == ' '; });
  text.erase(repeats.begin(), repeats.end());
  return text;
}

std::string column_name(std::string_view cell) { return lower_case(heading_of(cell)); }

std::string listed(const std::vector<std::string>& names, std::string_view separator) {
  return fmt::format("{}",
                     fmt::join(split(fmt::format("{}", fmt::join(names, separator)), '|'), " or "));
}

std::string shortened(std::string_view text) {
  std::size_t kept = 40;
  while (kept > 0 && kept < text.size() && continues_character(text[kept])) {
    --kept;
  }
  return single_line(text.substr(0, kept)) + (text.size() > kept ? "..." : "");
}

char usual_mark_beside(char separator) { return separator == ';' ? ',' : '.'; }

bool is_blank(const std::string& cell) { return trim(cell).empty(); }

}  // namespace

CsvReader::CsvReader(std::istream& input, std::string name,
                     const std::vector<std::string>& required, std::size_t rows_above,
                     Spaces spaces)
    : lines_(input), name_(std::move(name)), row_number_(rows_above) {
  find_header(required, spaces);
}

void CsvReader::find_header(const std::vector<std::string>& required, Spaces spaces) {
  std::vector<std::string> fewest_missing = required;
  std::size_t nearest_row = 0;
  const auto is_there = [&](const std::string& names) {
    return std::ranges::any_of(split(names, '|'), [&](std::string_view name) {
      return std::ranges::count(header_, name) != 0;
    });
  };
  for (std::size_t titles = 0; titles <= most_title_rows && read_row(known_separators); ++titles) {
    const bool tries_spaces =
        spaces == Spaces::may_separate && row_.find_first_of(",;|") == std::string::npos;
    for (const char separator : tries_spaces ? "\t " : known_separators) {
      headings_.assign(1, {});
      append_cells(separator == ' ' ? single_spaced(heading_of(row_)) : row_, {&separator, 1},
                   false, headings_);
      std::ranges::transform(headings_, headings_.begin(), heading_of);
      header_ = headings_;
      std::ranges::transform(header_, header_.begin(), lower_case);
      std::vector<std::string> missing = required;
      std::erase_if(missing, is_there);
      if (missing.empty()) {
        separator_ = separator;
        return;
      }
      // Any line of words may hold a name or two by chance.
      const bool may_be_header = separator != ' ' || 2 * missing.size() <= required.size();
      if (may_be_header && missing.size() < fewest_missing.size()) {
        fewest_missing = missing;
        nearest_row = row_number_;
      }
    }
  }
  const std::string found = nearest_row == 0
                                ? name_ + ": there is no header"
                                : fmt::format("{}, row {}: the header lacks {}", name_, nearest_row,
                                              listed(fewest_missing, ", "));
  throw InvalidArgument(fmt::format("{}; a row above the data must name the columns {}", found,
                                    listed(required, ",")));
}

std::optional<std::size_t> CsvReader::find_column(std::string_view name) const {
  if (std::ranges::count(header_, name) > 1) {
    throw InvalidArgument(fmt::format("{}: two columns are named '{}'; rename one", name_, name));
  }
  const auto found = std::ranges::find(header_, name);
  if (found == header_.end()) {
    return std::nullopt;
  }
  return static_cast<std::size_t>(found - header_.begin());
}

std::size_t CsvReader::column(std::string_view name) const {
  if (const auto found = find_column(name)) {
    return *found;
  }
  throw InvalidArgument(fmt::format("{}: there is no column '{}'", name_, name));
}

bool CsvReader::read_line() {
  try {
    return lines_.next(line_, longest_row);
  } catch (const InvalidArgument& error) {
    refuse_row(error.what());
  }
}

bool CsvReader::read_row(std::string_view separators) {
  ++row_number_;
  row_.clear();
  cells_.assign(1, {});
  bool is_quoted = false;
  while (read_line()) {
    row_ += line_;
    if (row_.size() > longest_row) {
      refuse_row(fmt::format("it is longer than the limit of {} bytes{}", longest_row,
                             is_quoted ? "; is a quote left open?" : ""));
    }
    is_quoted = append_cells(separators == " " ? single_spaced(line_) : line_, separators,
                             is_quoted, cells_);
    if (!is_quoted) {
      return true;
    }
    row_ += '\n';
    cells_.back() += '\n';
  }
  if (is_quoted) {
    refuse_row("a quote opens here and is never closed");
  }
  return false;
}

bool CsvReader::holds_no_data() const {
  // The space tells a comment from a spreadsheet's #N/A.
  return row_.starts_with("# ") || row_ == "#" || row_ == "\x1A" ||
         std::ranges::all_of(cells_, is_blank) ||
         std::ranges::equal(cells_, header_, {}, column_name);
}

bool CsvReader::next_row() {
  while (read_row({&separator_, 1})) {
    if (holds_no_data()) {
      continue;
    }
    const auto named = static_cast<std::ptrdiff_t>(std::min(header_.size(), cells_.size()));
    if (!std::all_of(cells_.begin() + named, cells_.end(), is_blank)) {
      refuse_row(fmt::format("it has {} cells and the header has {}; quote a cell that holds '{}'",
                             cells_.size(), header_.size(), separator_));
    }
    return true;
  }
  if (!is_mark_certain_ && !doubt_.empty()) {
    throw InvalidArgument(doubt_);
  }
  return false;
}

std::string_view CsvReader::text(std::size_t column) const {
  return column < cells_.size() ? trim(cells_[column]) : std::string_view();
}

char CsvReader::decimal_mark() const {
  return decimal_mark_ != 0 ? decimal_mark_ : usual_mark_beside(separator_);
}

double CsvReader::number_in(std::size_t column, std::string_view part_of_cell) {
  const auto number = parse_local_number(part_of_cell);
  if (!number) {
    refuse_cell(column, "is not a number");
  }
  if (number->decimal_mark == 0) {
    return number->value;
  }
  if (decimal_mark_ != 0 && number->decimal_mark != decimal_mark_) {
    refuse_cell(column, fmt::format("has '{}' where earlier numbers have '{}'; use one decimal "
                                    "mark, and no thousands separator",
                                    number->decimal_mark, decimal_mark_));
  }
  decimal_mark_ = number->decimal_mark;
  if (!number->may_be_grouped || decimal_mark_ == usual_mark_beside(separator_)) {
    is_mark_certain_ = true;
  } else if (doubt_.empty()) {
    doubt_ = about_cell(column,
                        "could have decimals or thousands; add a fourth decimal, or drop the "
                        "thousands separator");
  }
  return number->value;
}

std::string CsvReader::about_cell(std::size_t column, std::string_view cause) const {
  const std::string_view cell = text(column);
  return fmt::format("{}, row {}, column {}: {} {}", name_, row_number_,
                     shortened(header_.at(column)),
                     cell.empty() ? "an empty cell" : fmt::format("'{}'", shortened(cell)), cause);
}

void CsvReader::refuse_row(std::string_view cause) const {
  throw InvalidArgument(fmt::format("{}, row {}: {}", name_, row_number_, cause));
}

void CsvReader::refuse_cell(std::size_t column, std::string_view cause) const {
  throw InvalidArgument(about_cell(column, cause));
}

}  // namespace peakline::detail

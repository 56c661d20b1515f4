#include "results/formats/table/cells.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdint>
#include <initializer_list>

#include "support/local_number.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) != 0;
}

std::size_t start_of_unit(std::string_view cell) {
  for (std::size_t at = 1; at < cell.size(); ++at) {
    const std::string_view rest = cell.substr(at);
    const bool is_exponent =
        (rest[0] == 'e' || rest[0] == 'E') && rest.find_first_of("+-0123456789") == 1;
    const bool is_letter = std::isalpha(static_cast<unsigned char>(rest[0])) != 0 ||
                           rest.starts_with("\u00B5") || rest.starts_with("\u03BC");
    if ((is_letter && !is_exponent) || rest == "%") {
      return at;
    }
  }
  return cell.size();
}

std::optional<Value> local_value(std::string_view cell, char decimal_mark) {
  const auto number = parse_local_number(cell);
  const bool is_code =
      cell.size() > 1 && cell[0] == '0' && std::isdigit(static_cast<unsigned char>(cell[1])) != 0;
  if (!number || is_code || !(std::abs(number->value) < 0x1p53)) {
    return std::nullopt;
  }
  const bool has_other_mark = number->decimal_mark != 0 && number->decimal_mark != decimal_mark;
  if (has_other_mark && !number->may_be_grouped && number->decimal_mark == ',') {
    return std::nullopt;
  }
  const double value =
      has_other_mark && number->may_be_grouped ? std::round(number->value * 1000) : number->value;
  return value == std::floor(value) ? Value(static_cast<std::int64_t>(value)) : Value(value);
}

}  // namespace

std::string text_in(const CsvReader& table, TableColumn column) {
  std::string_view cell = column ? table.text(*column) : "";
  if (cell.starts_with('\'') && trim(cell.substr(1)).find_first_of("=+-@") == 0) {
    cell = trim(cell.substr(1));
  }
  return std::string(cell);
}

std::optional<ToolFigure> figure_in(CsvReader& table, TableColumn column) {
  const std::string cell = text_in(table, column);
  if (!column || is_one_of(lower_case(cell), {"", "-", "--", "\u2013", "\u2014", "?", "n/a", "#n/a",
                                              "na", "nan", "null", "none", "tbd", "todo"})) {
    return std::nullopt;
  }
  const std::string_view number = std::string_view(cell).substr(0, start_of_unit(cell));
  ToolFigure figure;
  figure.value = table.number_in(*column, trim(number));
  figure.unit = cell.substr(number.size());
  const bool has_digit = figure.unit.find_first_of("0123456789") != std::string::npos;
  if (has_digit || !(std::abs(figure.value) <= largest_figure)) {
    table.refuse_cell(*column, "is not a number");
  }
  return figure;
}

std::optional<Better> better_in(const CsvReader& table, TableColumn column) {
  const std::string cell = lower_case(text_in(table, column));
  if (!column || cell.empty()) {
    return std::nullopt;
  }
  const std::string_view word = split(cell, ' ').front();
  if (is_one_of(word, {"higher", "high", "more", "larger", "bigger", "hib"})) {
    return Better::higher;
  }
  if (!is_one_of(word, {"lower", "low", "less", "fewer", "smaller", "lib"})) {
    table.refuse_cell(*column, "is neither higher nor lower");
  }
  return Better::lower;
}

Value annotation_of(std::string_view heading, const std::string& cell, char decimal_mark) {
  const std::string name = lower_case(heading);
  for (const char* looks_like_a_number : {"version", "driver", "commit"}) {
    if (name.find(looks_like_a_number) != std::string::npos) {
      return cell;
    }
  }
  if (cell.ends_with('%')) {
    const auto share =
        local_value(trim(std::string_view(cell).substr(0, cell.size() - 1)), decimal_mark);
    return share ? to_text(*share) + '%' : cell;
  }
  return local_value(cell, decimal_mark).value_or(cell);
}

}  // namespace peakline::detail

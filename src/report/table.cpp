#include "report/table.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "support/text.hpp"

namespace peakline::detail {
namespace {

/// In UTF-8 code points.
std::size_t width_of(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_character));
}

/// The heading and the rows, without the columns that are empty.
Table with_heading_row(const Table& table) {
  Table used{.columns = {}, .rows = std::vector<std::vector<Cell>>(table.rows.size() + 1)};
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    if (std::ranges::all_of(table.rows,
                            [&](const auto& row) { return row[column].text.empty(); })) {
      continue;
    }
    used.columns.push_back(table.columns[column]);
    used.rows.front().push_back({.text = table.columns[column].heading});
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      used.rows[row + 1].push_back(table.rows[row][column]);
    }
  }
  return used;
}

}  // namespace

std::string painted(const std::string& text, Tone tone, Colour colour) {
  constexpr std::array codes{"", "\x1b[32m", "\x1b[33m", "\x1b[1;31m"};
  return colour == Colour::on && tone != Tone::plain
             ? codes.at(static_cast<std::size_t>(tone)) + text + "\x1b[0m"
             : text;
}

std::string render_text(const Table& table, Colour colour) {
  const Table used = with_heading_row(table);
  std::vector<std::size_t> widths(used.columns.size());
  for (const std::vector<Cell>& row : used.rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], width_of(row[column].text));
    }
  }
  std::string text;
  for (const std::vector<Cell>& row : used.rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::size_t padding = widths[column] - width_of(row[column].text);
      const bool pads_left = used.columns[column].align == Align::right;
      line.append(2 + (pads_left ? padding : 0), ' ');
      line += painted(single_line(row[column].text), row[column].tone, colour);
      line.append(pads_left ? 0 : padding, ' ');
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return table.rows.empty() ? "" : text;
}

std::string render_markdown(const Table& table) {
  const Table used = with_heading_row(table);
  std::string text;
  for (const std::vector<Cell>& row : used.rows) {
    for (const Cell& cell : row) {
      text += "| " + escape_markdown(cell.text) + ' ';
    }
    text += "|\n";
    if (&row == &used.rows.front()) {
      for (const Column& column : used.columns) {
        text += column.align == Align::right ? "|--:" : "|---";
      }
      text += "|\n";
    }
  }
  return table.rows.empty() ? "" : text;
}

std::string escape_markdown(std::string_view text) {
  const std::string line = single_line(text);
  const auto is_letter = [&](std::size_t at) {
    return at < line.size() && std::isalnum(static_cast<unsigned char>(line[at])) != 0;
  };
  std::string escaped;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    if (letter == '<' || letter == '&') {
      escaped += letter == '<' ? "&lt;" : "&amp;";
      continue;
    }
    const bool could_emphasise = letter == '_' && (!is_letter(at - 1) || !is_letter(at + 1));
    if (could_emphasise || std::string_view("\\`*[]|~$#>").find(letter) != std::string_view::npos) {
      escaped += '\\';
    }
    escaped += letter;
  }
  return escaped;
}

}  // namespace peakline::detail

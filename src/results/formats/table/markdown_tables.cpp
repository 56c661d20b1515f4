#include "results/formats/table/markdown_tables.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "results/formats/text_file.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

bool is_rule_under_header(std::string_view line) {
  return line.find_first_not_of("|-: \t") == std::string_view::npos &&
         line.find('|') != std::string_view::npos && line.find('-') != std::string_view::npos;
}

std::string_view without_emphasis(std::string_view cell) {
  cell = trim(cell);
  for (const std::string_view mark : {"**", "__", "*", "`"}) {
    if (cell.size() > 2 * mark.size() && cell.starts_with(mark) && cell.ends_with(mark)) {
      cell = cell.substr(mark.size(), cell.size() - 2 * mark.size());
    }
  }
  return cell;
}

std::string quoted_cell(std::string_view cell) {
  using Replacement = std::pair<std::string_view, std::string_view>;
  constexpr std::array<Replacement, 5> replacements{
      {{"&lt;", "<"}, {"&gt;", ">"}, {"&amp;", "&"}, {"&#124;", "|"}, {"&nbsp;", " "}}};
  std::string quoted = "\"";
  for (cell = without_emphasis(cell); !cell.empty();) {
    const auto* entity = std::ranges::find_if(
        replacements, [&](const Replacement& one) { return cell.starts_with(one.first); });
    if (entity != replacements.end()) {
      quoted += entity->second;
      cell.remove_prefix(entity->first.size());
      continue;
    }
    const bool is_escape = cell.size() > 1 && cell[0] == '\\' &&
                           std::ispunct(static_cast<unsigned char>(cell[1])) != 0;
    cell.remove_prefix(is_escape ? 1 : 0);
    quoted.append(cell[0] == '"' ? 2 : 1, cell[0]);
    cell.remove_prefix(1);
  }
  return quoted + '"';
}

std::string as_csv_row(std::string_view line) {
  line = trim(line);
  line.remove_prefix(line.starts_with('|') ? 1 : 0);
  std::string row;
  while (!line.empty()) {
    std::size_t end = 0;
    while (end < line.size() && line[end] != '|') {
      end += line[end] == '\\' ? 2U : 1U;
    }
    row.append(row.empty() ? "" : ",").append(quoted_cell(line.substr(0, end)));
    line.remove_prefix(std::min(line.size(), end + 1));
  }
  return row + '\n';
}

}  // namespace

std::vector<MarkdownTable> find_markdown_tables(std::string_view text) {
  std::vector<MarkdownTable> tables;
  std::string_view previous;
  bool is_in_table = false;
  for (std::size_t above = 0; !text.empty(); ++above) {
    const std::string_view line = take_line(text);
    std::string_view rest = text;
    const bool has_bar = line.find('|') != std::string_view::npos;
    if (is_rule_under_header(line) && previous.find('|') != std::string_view::npos &&
        !is_in_table) {
      tables.push_back({.lines_above = above - 1, .csv = as_csv_row(previous) + '\n'});
      is_in_table = true;
    } else if (is_in_table && (has_bar || trim(line).empty())) {
      // Rows go on past a blank line, unless they start a table of their own.
      is_in_table = !trim(previous).empty() || !is_rule_under_header(take_line(rest));
      tables.back().csv += is_in_table && !is_rule_under_header(line) ? as_csv_row(line) : "\n";
    } else {
      is_in_table = false;
    }
    previous = line;
  }
  return tables;
}

}  // namespace peakline::detail

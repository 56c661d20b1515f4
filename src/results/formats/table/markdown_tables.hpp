#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace peakline::detail {

struct MarkdownTable {
  std::size_t lines_above = 0;
  std::string csv;  ///< a line for each of the table's, with the cells as Markdown shows them
};

[[nodiscard]] std::vector<MarkdownTable> find_markdown_tables(std::string_view text);

}  // namespace peakline::detail

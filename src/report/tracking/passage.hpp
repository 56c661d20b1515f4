#pragma once

// Text and tables that read the same in a terminal and in Markdown.

#include <string>
#include <string_view>
#include <vector>

#include "report/table.hpp"

namespace peakline::detail {

/// Any of its parts may be empty.
struct Passage {
  std::string heading;
  Table table;
  std::vector<std::string> notes;
  bool is_detail = false;  ///< Markdown folds it away
};

[[nodiscard]] std::string passages_as_text(const std::vector<Passage>& passages, Colour colour);
[[nodiscard]] std::string passages_as_markdown(const std::vector<Passage>& passages);

/// "2026-12-25 10:00"
[[nodiscard]] std::string date_to_the_minute(std::string_view date);
[[nodiscard]] std::string abbreviated_commit(std::string_view commit);

}  // namespace peakline::detail

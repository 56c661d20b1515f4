#include "report/tracking/passage.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace peakline::detail {

std::string passages_as_text(const std::vector<Passage>& passages, Colour colour) {
  std::string text;
  for (const Passage& passage : passages) {
    text += fmt::format("{}{}\n{}", text.empty() ? "" : "\n", single_line(passage.heading),
                        render_text(passage.table, colour));
    for (const std::string& note : passage.notes) {
      text += fmt::format("  {}\n", single_line(note));
    }
  }
  return text;
}

std::string passages_as_markdown(const std::vector<Passage>& passages) {
  std::string text;
  for (const Passage& passage : passages) {
    std::string body = passage.table.rows.empty() ? "" : render_markdown(passage.table) + '\n';
    for (const std::string& note : passage.notes) {
      body += fmt::format("- {}\n{}", escape_markdown(note),
                          &note == &passage.notes.back() ? "\n" : "");
    }
    const std::string heading = escape_markdown(passage.heading);
    text += passage.is_detail
                ? fmt::format("<details><summary>{}</summary>\n\n{}</details>\n\n", heading, body)
                : fmt::format("### {}\n\n{}", heading, body);
  }
  return text;
}

std::string date_to_the_minute(std::string_view date) {
  std::string text(date.substr(0, std::string_view("2026-12-25T10:00").size()));
  std::ranges::replace(text, 'T', ' ');
  return text;
}

std::string abbreviated_commit(std::string_view commit) {
  const bool is_hash = commit.find_first_not_of("0123456789abcdef") == std::string_view::npos;
  return std::string(is_hash ? commit.substr(0, 8) : commit);
}

}  // namespace peakline::detail

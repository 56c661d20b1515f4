#include "report/document/markup.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "support/text.hpp"

namespace peakline::detail::report {
namespace {

/// The bytes of the first character, or 0 if XML does not allow it.
std::size_t character_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) {
    return 1;
  }
  if (length == 1 || length > std::min<std::size_t>(4, text.size())) {
    return 0;
  }
  unsigned code = lead & (0x7FU >> length);
  for (const char next : text.substr(1, length - 1)) {
    const auto byte = static_cast<unsigned char>(next);
    if (!continues_character(next)) {
      return 0;
    }
    code = (code << 6U) | (byte & 0x3FU);
  }
  constexpr std::array<unsigned, 3> least{0x80, 0x800, 0x10000};
  const bool is_reserved = (code >= 0xD800 && code < 0xE000) || code == 0xFFFE || code == 0xFFFF;
  return code >= least.at(length - 2) && code <= 0x10FFFF && !is_reserved ? length : 0;
}

}  // namespace

std::string escape_markup(std::string_view text) {
  const std::string line = single_line(text);
  std::string escaped;
  for (std::string_view rest = line; !rest.empty();) {
    const std::size_t length = character_length(rest);
    switch (rest.front()) {
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '&': escaped += "&amp;"; break;
      case '"': escaped += "&quot;"; break;
      default: escaped += length == 0 ? "\uFFFD" : rest.substr(0, length);
    }
    rest.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return escaped;
}

std::string_view class_of(Mark mark) {
  constexpr std::array<std::string_view, 7> names{"",        "best", "differs", "good",
                                                  "warning", "bad",  "gap"};
  return names.at(static_cast<std::size_t>(mark));
}

std::string_view sign_of(Mark mark) {
  if (mark == Mark::best) {
    return "★ ";
  }
  return mark == Mark::differs ? "≠ " : "";
}

std::vector<ShownColumn> shown_columns(const Grid& grid) {
  std::vector<ShownColumn> columns;
  for (std::size_t index = 0; index < grid.headings.size(); ++index) {
    if (std::ranges::any_of(grid.rows, [&](const Row& row) { return !row[index].text.empty(); })) {
      columns.push_back(
          {index, grid.headings[index].order || std::ranges::any_of(grid.rows, [&](const Row& row) {
                    return row[index].order.has_value();
                  })});
    }
  }
  return columns;
}

}  // namespace peakline::detail::report

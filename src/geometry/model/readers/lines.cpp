#include "geometry/model/readers/lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <peakline/error.hpp>

#include "geometry/model/readers/bytes.hpp"
#include "geometry/model/steps.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

// DOS ends a file with 0x1A.
bool is_space(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\x1a'; }

/// Removes and returns what comes before the first character that `stops`.
template <class Predicate>
std::string_view take_until(std::string_view& text, Predicate stops) {
  const std::string_view taken(text.begin(), std::ranges::find_if(text, stops));
  text.remove_prefix(taken.size());
  return taken;
}

std::string_view without_plus(std::string_view word) {
  return word.starts_with('+') && !word.starts_with("+-") ? word.substr(1) : word;
}

}  // namespace

void decode_byte_order_mark(std::string& content) {
  if (content.starts_with("\xEF\xBB\xBF")) {
    content.erase(0, 3);
  } else if (content.starts_with("\xFF\xFE") || content.starts_with("\xFE\xFF")) {
    const std::endian order = content[0] == '\xFF' ? std::endian::little : std::endian::big;
    const std::size_t length = content.size() / 2 - 1;
    for (std::size_t index = 0; index < length; ++index) {
      const auto unit = from_bytes<std::uint16_t>(&content[2 * index + 2], order);
      content[index] = unit < 0x80 ? static_cast<char>(unit) : '?';
    }
    content.resize(length);
  }
}

std::string quote(std::string_view word) {
  constexpr std::size_t longest = 40;
  std::string shown(word.substr(0, longest));
  std::ranges::replace_if(shown, [](char c) { return c < ' ' || c > '~'; }, '?');
  return word.empty() ? "nothing"
                      : fmt::format("'{}{}'", shown, word.size() > longest ? "..." : "");
}

bool is_keyword(std::string_view word, std::string_view keyword) {
  return std::ranges::equal(word, keyword, [](char given, char lower) {
    return (given >= 'A' && given <= 'Z' ? given - 'A' + 'a' : given) == lower;
  });
}

bool Lines::next() {
  line_ = {};
  while (line_.empty() && !text_.empty()) {
    line_ = take_until(text_, [](char c) { return c == '\n' || c == '\r'; });
    text_.remove_prefix(text_.starts_with("\r\n") ? 2 : std::min<std::size_t>(text_.size(), 1));
    ++line_number_;
    skip_to_word();
  }
  return !line_.empty();
}

void Lines::skip_to_word() {
  take_until(line_, [](char c) { return !is_space(c); });
  if (!comment_mark_.empty() && line_.starts_with(comment_mark_)) {
    line_ = {};
  }
}

std::string_view Lines::word() {
  for (;;) {
    const std::string_view taken = take_until(line_, is_space);
    skip_to_word();
    if (taken != "\\" || !line_.empty() || !next()) {
      return taken;
    }
  }
}

double Lines::number() {
  const std::string_view text = word();
  const auto value = parse_number<double>(without_plus(text));
  if (!value) {
    const bool has_comma = text.find(',') != std::string_view::npos;
    fail(fmt::format("expected a number, found {}{}", quote(text),
                     has_comma ? "; write decimal points, and spaces between numbers" : ""));
  }
  return *value;
}

Vec3 Lines::point() {
  const Vec3 point{number(), number(), number()};
  if (const std::string fault = fault_in_vertex(point); !fault.empty()) {
    fail(fault);
  }
  return point;
}

std::int64_t Lines::to_integer(std::string_view word) const {
  const auto value = parse_number<std::int64_t>(without_plus(word));
  if (!value) {
    fail("expected a whole number, found " + quote(word));
  }
  return *value;
}

void Lines::expect_end_of_line() {
  if (!line_.empty()) {
    fail("expected the end of the line, found " + quote(word()));
  }
}

void Lines::fail(std::string_view cause) const {
  throw InvalidArgument(fmt::format("line {}: {}", line_number_, cause));
}

}  // namespace peakline::detail

#include "support/local_number.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "support/text.hpp"

namespace peakline::detail {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

std::string in_ascii(std::string_view text) {
  using Replacement = std::pair<std::string_view, std::string_view>;
  constexpr std::array<Replacement, 4> replacements{
      {{"\u2212", "-"}, {"\u00A0", " "}, {"\u202F", " "}, {"\u2019", "'"}}};
  std::string ascii;
  while (!text.empty()) {
    const auto* match = std::ranges::find_if(
        replacements, [&](const Replacement& one) { return text.starts_with(one.first); });
    ascii += match != replacements.end() ? match->second : text.substr(0, 1);
    text.remove_prefix(match != replacements.end() ? match->first.size() : 1);
  }
  return ascii;
}

/// Whether it is one to three digits, and then groups of three that each follow `mark`.
bool is_grouped(std::string_view digits, char mark) {
  if (digits.size() < 5 || digits.size() % 4 == 0 || digits.front() == '0') {
    return false;
  }
  for (std::size_t i = 0; i < digits.size(); ++i) {
    if ((digits.size() - i) % 4 == 0 ? digits[i] != mark : !is_digit(digits[i])) {
      return false;
    }
  }
  return true;
}

std::optional<LocalNumber> parse_unsigned(std::string digits) {
  std::size_t mark_at = digits.find_last_of(".,");
  if (mark_at != std::string::npos && digits.find(digits[mark_at]) != mark_at) {
    mark_at = std::string::npos;  // a repeated mark separates thousands
  }
  const char mark = mark_at != std::string::npos ? digits[mark_at] : '\0';
  const bool may_be_grouped = mark != '\0' && is_grouped(digits, mark);
  const std::string whole = digits.substr(0, mark_at);
  for (const char grouping : {',', '.', ' ', '\''}) {
    if (is_grouped(whole, grouping)) {
      std::erase(digits, grouping);
    }
  }
  std::ranges::replace(digits, ',', '.');
  const auto value = parse_number<double>(digits);
  if (!value || digits.starts_with('-')) {
    return std::nullopt;
  }
  return LocalNumber{*value, mark, may_be_grouped};
}

}  // namespace

std::optional<LocalNumber> parse_local_number(std::string_view text) {
  if (const auto plain = parse_number<double>(text)) {
    return LocalNumber{*plain, text.find('.') != std::string_view::npos ? '.' : '\0',
                       is_grouped(text.substr(text.starts_with('-') ? 1 : 0), '.')};
  }
  const std::string ascii = in_ascii(text);
  const std::string_view shown = trim(ascii);
  const bool is_negative = shown.starts_with('-');
  auto number =
      parse_unsigned(std::string(shown.substr(is_negative || shown.starts_with('+') ? 1 : 0)));
  if (number && is_negative) {
    number->value = -number->value;
  }
  return number;
}

}  // namespace peakline::detail

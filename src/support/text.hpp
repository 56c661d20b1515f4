#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace peakline::detail {

[[nodiscard]] std::string_view trim(std::string_view text);
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);
[[nodiscard]] std::string lower_case(std::string_view text);

/// Control characters become spaces, so that the text cannot move a cursor or end a table row.
[[nodiscard]] std::string single_line(std::string_view text);

/// Whether a byte of UTF-8 is other than the first of its character.
[[nodiscard]] constexpr bool continues_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80;
}

/// "1 device", "14 devices"
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

/// "; did you mean 'x'?" for the nearest of `known`, or nothing if none is near.
[[nodiscard]] std::string suggestion(std::string_view typed, const std::vector<std::string>& known);

/// The number that is the whole of `text`, in any locale.
template <class T>
[[nodiscard]] std::optional<T> parse_number(std::string_view text) {
  T value{};
  const char* end = text.data() + text.size();
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the end is passed too
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  return error == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}

}  // namespace peakline::detail

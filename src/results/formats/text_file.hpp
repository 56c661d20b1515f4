#pragma once

#include <cstddef>
#include <istream>
#include <string>
#include <string_view>

namespace peakline::detail {

/// All of it, as UTF-8 with LF line ends and no byte-order mark or colour codes. A line that is not
/// UTF-8 is read as Windows-1252. Throws InvalidArgument, with the cause alone, if it is not text
/// or is too large.
[[nodiscard]] std::string read_text(std::istream& input, std::size_t most_bytes);

/// Text that is not UTF-8 is taken as Windows-1252.
[[nodiscard]] std::string as_utf8(const std::string& text);

/// Spreadsheets and web pages bring spaces that do not break, or that have no width.
[[nodiscard]] std::string with_plain_spaces(std::string_view text);

/// Cuts the first line from `text`, and gives it without its end.
std::string_view take_line(std::string_view& text);

[[nodiscard]] std::string size_refusal(std::size_t most_bytes);

}  // namespace peakline::detail

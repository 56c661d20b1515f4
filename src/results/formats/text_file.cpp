#include "results/formats/text_file.hpp"

#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <peakline/error.hpp>

#include "support/lines.hpp"
#include "support/units.hpp"

namespace peakline::detail {
namespace {

std::optional<std::string> to_utf8(std::string text, const char* encoding) {
  auto* converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    return std::nullopt;
  }
  std::string converted(3 * text.size(), '\0');
  char* from = text.data();
  char* to = converted.data();
  std::size_t unread = text.size();
  std::size_t unused = converted.size();
  iconv(converter, &from, &unread, &to, &unused);
  iconv_close(converter);
  converted.resize(converted.size() - unused);
  return unread == 0 ? std::optional(converted) : std::nullopt;
}

/// A log that was copied from a terminal.
std::string without_colours(std::string_view line) {
  std::string plain;
  for (std::size_t at = line.find("\x1B["); at != std::string_view::npos; at = line.find("\x1B[")) {
    plain += line.substr(0, at);
    line.remove_prefix(std::min(line.find_first_not_of("0123456789;?", at + 2), line.size() - 1) +
                       1);
  }
  return plain.append(line);
}

}  // namespace

std::string as_utf8(const std::string& text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) {
    return text;
  }
  for (const char* encoding : {"UTF-8", "WINDOWS-1252", "ISO-8859-1"}) {
    if (auto converted = to_utf8(text, encoding)) {
      return *converted;
    }
  }
  throw InvalidArgument("it is not UTF-8; save it so");
}

std::string with_plain_spaces(std::string_view text) {
  const std::initializer_list<std::string_view> spaces{"\u00A0", "\u202F", "\u200B", "\uFEFF"};
  std::string plain;
  while (!text.empty()) {
    const auto* space =
        static_cast<unsigned char>(text[0]) < 0x80
            ? spaces.end()
            : std::ranges::find_if(spaces, [&](auto one) { return text.starts_with(one); });
    plain += space != spaces.end() ? ' ' : text[0];
    text.remove_prefix(space != spaces.end() ? space->size() : 1);
  }
  return plain;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

std::string read_text(std::istream& input, std::size_t most_bytes) {
  LineReader lines(input);
  std::string text;
  for (std::string line; lines.next(line, most_bytes); text += '\n') {
    if (text.size() + line.size() > most_bytes) {
      throw InvalidArgument(size_refusal(most_bytes));
    }
    text += as_utf8(without_colours(line));
  }
  return text;
}

std::string size_refusal(std::size_t most_bytes) {
  return "it is larger than the limit of " + format_bytes(static_cast<double>(most_bytes)) +
         "; split it by run";
}

}  // namespace peakline::detail

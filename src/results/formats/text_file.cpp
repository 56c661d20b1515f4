#include "results/formats/text_file.hpp"

#include <iconv.h>

#include <algorithm>
#include <cstdint>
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

std::string decoded(const std::string& line) {
  for (const char* encoding : {"UTF-8", "WINDOWS-1252", "ISO-8859-1"}) {
    if (auto text = to_utf8(line, encoding)) {
      return *text;
    }
  }
  throw InvalidArgument("it is not UTF-8; save it so");
}

}  // namespace

std::string read_text(std::istream& input, std::size_t most_bytes) {
  LineReader lines(input);
  std::string text;
  for (std::string line; lines.next(line, most_bytes); text += '\n') {
    if (text.size() + line.size() > most_bytes) {
      throw InvalidArgument(size_refusal(most_bytes));
    }
    const bool is_ascii = std::ranges::all_of(line, [](unsigned char byte) { return byte < 0x80; });
    text += is_ascii ? line : decoded(line);
  }
  return text;
}

std::string size_refusal(std::size_t most_bytes) {
  return "it is larger than the limit of " + format_bytes(static_cast<double>(most_bytes)) +
         "; split it by run";
}

}  // namespace peakline::detail

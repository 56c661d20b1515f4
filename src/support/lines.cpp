#include "support/lines.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <peakline/error.hpp>
#include <string_view>
#include <utility>

namespace peakline::detail {
namespace {

constexpr std::size_t block_bytes = std::size_t{64} << 10U;  // even, so no UTF-16 unit is split

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  unsigned trailing = 1;
  for (const char32_t threshold : {U'\x800', U'\x10000'}) {
    trailing += code >= threshold ? 1 : 0;
  }
  text += static_cast<char>((0xFF80U >> trailing) | (code >> (6 * trailing)));
  while (trailing-- > 0) {
    text += static_cast<char>(0x80U | ((code >> (6 * trailing)) & 0x3FU));
  }
}

}  // namespace

bool LineReader::next(std::string& line, std::size_t limit) {
  line.clear();
  while (line.size() <= limit && (position_ < text_.size() || refill())) {
    const std::string_view rest = std::string_view(text_).substr(position_);
    if (std::exchange(follows_return_, false) && rest.starts_with('\n')) {
      ++position_;
      continue;
    }
    const auto* end = std::ranges::find_if(
        rest, [](char byte) { return byte == '\n' || byte == '\r' || byte == '\0'; });
    line.append(rest.begin(), end);
    position_ += static_cast<std::size_t>(end - rest.begin());
    if (end != rest.end()) {
      if (*end == '\0') {
        throw InvalidArgument("it holds a zero byte, so it is not text in UTF-8 or UTF-16");
      }
      follows_return_ = *end == '\r';
      ++position_;
      return true;
    }
  }
  return !line.empty();
}

bool LineReader::refill() {
  std::string block(block_bytes, '\0');
  input_->read(block.data(), block_bytes);
  if (input_->bad()) {
    throw InvalidArgument(std::string("it cannot be read: ") + std::strerror(errno));
  }
  block.resize(static_cast<std::size_t>(input_->gcount()));
  if (encoding_ == Encoding::unknown) {
    detect_encoding(block);
  }
  position_ = 0;
  if (encoding_ == Encoding::bytes) {
    text_ = std::move(block);
  } else {
    decode_utf16(block);
  }
  return !text_.empty();
}

void LineReader::detect_encoding(std::string& block) {
  if (block.starts_with("PK\3\4") || block.starts_with("\xD0\xCF\x11\xE0")) {
    throw InvalidArgument("it is a workbook or an archive; save the sheet as CSV");
  }
  if (block.starts_with("\x1F\x8B")) {
    throw InvalidArgument("it is compressed with gzip; unpack it first");
  }
  const auto drop = [&](std::string_view mark) {
    const bool is_there = block.starts_with(mark);
    block.erase(0, is_there ? mark.size() : 0);
    return is_there;
  };
  // Without a mark, UTF-16 shows in the zero half of its first letter.
  const bool has_a_unit = block.size() >= 2;
  if (drop("\xFF\xFE") || (has_a_unit && block[1] == '\0')) {
    encoding_ = Encoding::utf16_little;
  } else if (drop("\xFE\xFF") || (has_a_unit && block[0] == '\0')) {
    encoding_ = Encoding::utf16_big;
  } else {
    drop("\xEF\xBB\xBF");
    encoding_ = Encoding::bytes;
  }
}

void LineReader::decode_utf16(const std::string& block) {
  if (block.size() % 2 != 0) {
    throw InvalidArgument("it ends in the middle of a UTF-16 character");
  }
  text_.clear();
  const std::size_t high = encoding_ == Encoding::utf16_big ? 0 : 1;
  for (std::size_t i = 0; i < block.size(); i += 2) {
    const char32_t unit = static_cast<unsigned char>(block[i + high]) * 256U +
                          static_cast<unsigned char>(block[i + 1 - high]);
    const bool is_low = (unit & 0xFC00U) == 0xDC00U;
    const char32_t before = std::exchange(high_surrogate_, (unit & 0xFC00U) == 0xD800U ? unit : 0);
    if (is_low != (before != 0)) {
      append_utf8(text_, U'\xFFFD');
    } else if (is_low) {
      append_utf8(text_, 0x10000 + ((before & 0x3FFU) << 10U) + (unit & 0x3FFU));
    }
    if (!is_low && high_surrogate_ == 0) {
      append_utf8(text_, unit);
    }
  }
}

}  // namespace peakline::detail

#pragma once

#include <cstddef>
#include <cstdint>
#include <istream>
#include <string>

namespace peakline::detail {

/// Reads text a line at a time, in memory that does not grow with it. UTF-16 becomes UTF-8, a
/// byte-order mark is dropped, and a line ends at LF, CRLF or CR.
class LineReader {
 public:
  explicit LineReader(std::istream& input) : input_(&input) {}

  /// False at the end. It stops early in a line longer than `limit` bytes, which the caller can
  /// tell by its size. Throws InvalidArgument, with the cause alone, for input that is not text.
  [[nodiscard]] bool next(std::string& line, std::size_t limit);

 private:
  enum class Encoding : std::uint8_t { unknown, bytes, utf16_little, utf16_big };

  bool refill();
  void detect_encoding(std::string& block);
  void decode_utf16(const std::string& block);

  std::istream* input_;
  Encoding encoding_ = Encoding::unknown;
  std::string text_;
  std::size_t position_ = 0;
  char32_t high_surrogate_ = 0;
  bool follows_return_ = false;
};

}  // namespace peakline::detail

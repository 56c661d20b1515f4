#pragma once

#include <cstddef>
#include <cstdint>
#include <peakline/ray.hpp>
#include <string>
#include <string_view>

namespace peakline::detail {

/// Removes a byte order mark. After that of UTF-16, as Windows tools write, it also narrows the
/// text: what is not ASCII, and so can only be a name or a comment, becomes '?'.
void decode_byte_order_mark(std::string& content);

/// A word of a file as a message shows it: short, printable and in quotes.
[[nodiscard]] std::string quote(std::string_view word);

/// Whether `word` is `keyword` in any letter case.
[[nodiscard]] bool is_keyword(std::string_view word, std::string_view keyword);

/// Text, taken line by line and word by word. Lines end in LF, CRLF or CR.
class Lines {
 public:
  /// `comment_mark` at the start of a word hides the rest of the line.
  explicit Lines(std::string_view text, std::string_view comment_mark = {})
      : text_(text), comment_mark_(comment_mark) {}

  /// Moves to the next line that holds a word; false at the end of the text.
  [[nodiscard]] bool next();

  /// The line's next word; empty after its last. A lone backslash continues it on the next line.
  [[nodiscard]] std::string_view word();

  [[nodiscard]] double number();
  [[nodiscard]] Vec3 point();
  [[nodiscard]] std::int64_t to_integer(std::string_view word) const;
  void expect_end_of_line();

  [[nodiscard]] std::size_t line_number() const { return line_number_; }

  /// The text after this line.
  [[nodiscard]] std::string_view rest() const { return text_; }

  /// Throws InvalidArgument, naming this line.
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  void skip_to_word();

  std::string_view text_;
  std::string_view comment_mark_;
  std::string_view line_;
  std::size_t line_number_ = 0;
};

}  // namespace peakline::detail

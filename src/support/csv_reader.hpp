#pragma once

#include <cstddef>
#include <istream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/lines.hpp"

namespace peakline::detail {

/// Reads a table as programs and spreadsheets save it, a row at a time. Whatever is wrong with it
/// throws InvalidArgument with the file's name, the place and the cause.
class CsvReader {
 public:
  static constexpr std::size_t longest_row = std::size_t{1} << 20U;  ///< in bytes
  static constexpr std::size_t most_title_rows = 100;

  /// Whether runs of spaces may separate columns, as they can in a table that has only numbers.
  enum class Spaces : bool { are_text, may_separate };

  /// The header is the first row that has all the `required` columns between commas, semicolons,
  /// tabs or bars. Give their names in lower case; the file's may have any. "a|b" requires either.
  /// `rows_above` is for input that was cut from a longer file.
  CsvReader(std::istream& input, std::string name, const std::vector<std::string>& required,
            std::size_t rows_above = 0, Spaces spaces = Spaces::are_text);

  /// The columns' names, in the file's letter case.
  [[nodiscard]] const std::vector<std::string>& headings() const { return headings_; }

  [[nodiscard]] std::optional<std::size_t> find_column(std::string_view name) const;
  [[nodiscard]] std::size_t column(std::string_view name) const;

  /// Moves past blank rows, comments and repeats of the header. False at the end.
  [[nodiscard]] bool next_row();

  /// As a spreadsheet numbers it: from 1, with the header and all that is skipped.
  [[nodiscard]] std::size_t row_number() const { return row_number_; }

  /// Without quotes or outer white space; empty past the end of a short row.
  [[nodiscard]] std::string_view text(std::size_t column) const;

  /// A file has one decimal mark, a point or a comma. The result may be infinite or NaN.
  [[nodiscard]] double number(std::size_t column) { return number_in(column, text(column)); }
  [[nodiscard]] double number_in(std::size_t column, std::string_view part_of_cell);

  /// That of the numbers so far, or else the usual one beside this separator.
  [[nodiscard]] char decimal_mark() const;

  [[noreturn]] void refuse_row(std::string_view cause) const;

  /// The message shows the cell, so the cause reads on from it: "is not a number".
  [[noreturn]] void refuse_cell(std::size_t column, std::string_view cause) const;

 private:
  void find_header(const std::vector<std::string>& required, Spaces spaces);
  bool read_row(std::string_view separators);
  bool read_line();
  [[nodiscard]] bool holds_no_data() const;
  [[nodiscard]] std::string about_cell(std::size_t column, std::string_view cause) const;

  LineReader lines_;
  std::string name_;
  std::string line_;
  std::string row_;
  std::vector<std::string> cells_;
  std::vector<std::string> headings_;
  std::vector<std::string> header_;  ///< in lower case
  std::size_t row_number_;
  char separator_ = ',';
  char decimal_mark_ = 0;
  bool is_mark_certain_ = false;
  std::string doubt_;  ///< the refusal that is due if no later number settles the mark
};

}  // namespace peakline::detail

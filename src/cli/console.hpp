#pragma once

#include <cstddef>
#include <string_view>

#include "report/table.hpp"

namespace peakline::detail {

/// The program's standard output and error.
///
/// Creating it points descriptor 1 at standard error and keeps the real standard output to itself,
/// so that nothing a module or a driver prints can get into a table or a JSON document.
class Console {
 public:
  Console();

  /// From now on tables go to standard error, and standard output holds one document.
  void reserve_output_for_document();

  void print(std::string_view table_text);
  [[nodiscard]] bool print_document(std::string_view document) const;
  [[nodiscard]] Colour colour() const;

  /// One line on standard error.
  void notice(std::string_view text);

  /// Drops notices and progress from now on, as a thousand other ranks would repeat them.
  void hush() { is_hushed_ = true; }

  /// A launcher shows a terminal to its ranks, wherever their output goes.
  void turn_colour_off() { may_colour_ = false; }

  /// A notice that is never hushed.
  void warn(std::string_view text);

  /// Draws over itself on standard error, if that is a terminal.
  void show_progress(std::size_t done, std::size_t total, std::string_view activity);
  void clear_progress();

 private:
  int output_;
  int tables_;
  bool may_colour_ = true;
  bool is_hushed_ = false;
  bool shows_progress_ = false;
};

}  // namespace peakline::detail

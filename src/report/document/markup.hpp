#pragma once

// What the writers of HTML, SVG and Markdown share.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "report/document/document.hpp"

namespace peakline::detail::report {

/// Text for an element or an attribute of HTML or XML. Control characters become spaces, and bytes
/// that are not UTF-8 become U+FFFD, since one of either would spoil a whole SVG file.
[[nodiscard]] std::string escape_markup(std::string_view text);

/// The class that style sheets know it by.
[[nodiscard]] std::string_view class_of(Mark mark);

/// What shows the mark without colour, and a space; empty for most.
[[nodiscard]] std::string_view sign_of(Mark mark);

struct ShownColumn {
  std::size_t index;
  bool is_numeric;
};

[[nodiscard]] std::vector<ShownColumn> shown_columns(const Grid& grid);

}  // namespace peakline::detail::report

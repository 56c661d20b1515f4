#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/document/document.hpp"

namespace peakline::detail::report {

/// One page that asks for no other file.
[[nodiscard]] std::string to_html(const Document& document);

struct Attachment {
  std::string name;
  std::string content;
};

struct MarkdownPage {
  std::string text;
  std::vector<Attachment> attachments;  ///< belong in the page's folder
};

/// Charts and pictures are named `stem`-1.svg, `stem`-2.png and so on, and never after a label.
[[nodiscard]] MarkdownPage to_markdown(const Document& document, std::string_view stem);

}  // namespace peakline::detail::report

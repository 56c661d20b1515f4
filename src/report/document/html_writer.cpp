#include <fmt/format.h>

#include "embedded/chart_style.hpp"
#include "embedded/page_script.hpp"
#include "embedded/page_style.hpp"
#include "report/charts/svg.hpp"
#include "report/document/markup.hpp"
#include "report/document/writers.hpp"

namespace peakline::detail::report {
namespace {

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    unsigned bits = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      bits = (bits << 8U) | (i < group.size() ? static_cast<unsigned char>(group[i]) : 0U);
    }
    for (std::size_t i = 0; i < 4; ++i) {
      text += i <= group.size() ? digits[(bits >> (18 - 6 * i)) & 63U] : '=';
    }
  }
  return text;
}

/// Nothing if the value is empty.
std::string attribute(std::string_view name, std::string_view value) {
  return value.empty() ? "" : fmt::format(R"( {}="{}")", name, escape_markup(value));
}

std::string element(std::string_view tag, std::string_view inner,
                    std::string_view attributes = "") {
  return fmt::format("<{0}{1}>{2}</{0}>", tag, attributes, inner);
}

std::string link_to(const std::string& anchor, std::string_view text) {
  return anchor.empty() ? escape_markup(text)
                        : element("a", escape_markup(text), attribute("href", '#' + anchor));
}

std::string small_print(std::string_view note) {
  return note.empty() ? "" : ' ' + element("small", escape_markup(note));
}

std::string html_cell(std::string_view tag, const Entry& entry, bool is_numeric) {
  std::string classes(class_of(entry.mark));
  if (is_numeric) {
    classes += classes.empty() ? "n" : " n";
  }
  return element(
      tag,
      std::string(sign_of(entry.mark)) + link_to(entry.link, entry.text) + small_print(entry.note),
      attribute("class", classes) +
          attribute("data-order", entry.order ? fmt::format("{:.9g}", *entry.order) : "") +
          attribute("style", entry.shade > 0 ? fmt::format("--shade:{:.2f}", entry.shade) : ""));
}

std::string html_list(std::string_view kind, const std::vector<Entry>& entries) {
  std::string items;
  for (const Entry& entry : entries) {
    items += element("li", element("b", link_to(entry.link, entry.text)) + small_print(entry.note),
                     attribute("class", class_of(entry.mark)));
  }
  return element("ul", items, attribute("class", kind));
}

std::string html_of(const Paragraph& block) { return element("p", escape_markup(block.text)); }
std::string html_of(const Tiles& block) { return html_list("tiles", block.entries); }
std::string html_of(const Findings& block) { return html_list("findings", block.entries); }
std::string html_of(const Parameters& block) { return html_list("parameters", block.entries); }

std::string html_of(const Grid& grid) {
  const std::vector<ShownColumn> columns = shown_columns(grid);
  const auto line = [&](const Row& row) {
    std::string cells;
    for (const auto& [index, is_numeric] : columns) {
      const bool is_heading = &row == &grid.headings || index == columns.front().index;
      cells += html_cell(is_heading ? "th" : "td", row[index], is_numeric);
    }
    return element("tr", cells) + '\n';
  };
  std::string body;
  for (const Row& row : grid.rows) {
    body += line(row);
  }
  return element(
      "div",
      element("table", element("thead", line(grid.headings)) + element("tbody", body) +
                           (grid.totals.empty() ? "" : element("tfoot", line(grid.totals)))),
      R"( class="table" tabindex="0")");
}

std::string html_of(const Chart& chart) {
  return element("figure",
                 element("figcaption", escape_markup(chart.title) + small_print(chart.caption)) +
                     svg_element(chart));
}

std::string html_of(const Picture& picture) {
  return element("figure",
                 fmt::format(R"(<img{} src="data:image/png;base64,{}">)",
                             attribute("alt", picture.caption), base64(picture.png)) +
                     element("figcaption", small_print(picture.caption)),
                 attribute("class", "picture"));
}

std::string html_of(const std::vector<Block>& blocks) {
  std::string html;
  for (const Block& block : blocks) {
    html += std::visit([](const auto& held) { return html_of(held); }, block) + '\n';
  }
  return blocks.empty() ? "" : element("div", html, attribute("class", "blocks"));
}

std::string html_of(const Section& section, std::string_view heading) {
  std::string html = element(heading, escape_markup(section.title)) + html_of(section.blocks);
  for (const Fold& fold : section.folds) {
    html +=
        element("details", element("summary", escape_markup(fold.title)) + html_of(fold.blocks));
  }
  return html;
}

/// A section of one or two charts can share a line with others.
std::string_view card_class(const Section& section) {
  std::size_t charts = 0;
  for (const Block& block : section.blocks) {
    if (std::holds_alternative<Grid>(block)) {
      return "card";
    }
    charts += std::holds_alternative<Chart>(block) ? 1 : 0;
  }
  if (charts > 2) {
    return "card";
  }
  return charts == 2 ? "card double" : "card single";
}

std::string html_of(const Chapter& chapter) {
  std::string cards;
  for (const Section& section : chapter.sections) {
    cards += element("article", html_of(section, "h3"),
                     attribute("class", card_class(section)) + attribute("id", section.anchor));
  }
  return element("section",
                 html_of(chapter.head, "h2") +
                     (cards.empty() ? "" : element("div", cards, attribute("class", "cards"))),
                 attribute("id", chapter.head.anchor));
}

}  // namespace

std::string to_html(const Document& document) {
  std::string contents;
  std::string chapters;
  for (const Chapter& chapter : document.chapters) {
    contents += link_to(chapter.head.anchor, chapter.head.title);
    chapters += html_of(chapter) + '\n';
  }
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{0}</title>
<style>
{1}{2}</style>
</head>
<body>
<header><p class="brand">Peakline report</p><h1>{0}</h1><p>{3}</p></header>
<nav><div>{4}</div></nav>
<main>
{5}</main>
<footer>{6}</footer>
<script>
{7}</script>
</body>
</html>
)",
                     escape_markup(document.title), embedded::chart_style, embedded::page_style,
                     escape_markup(document.subtitle), contents, chapters,
                     escape_markup(document.footer), embedded::page_script);
}

}  // namespace peakline::detail::report

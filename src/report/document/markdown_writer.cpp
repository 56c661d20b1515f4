#include <fmt/format.h>

#include <cctype>

#include "report/charts/svg.hpp"
#include "report/document/markup.hpp"
#include "report/document/writers.hpp"
#include "report/table.hpp"
#include "support/text.hpp"

namespace peakline::detail::report {
namespace {

std::string as_url(std::string_view name) {
  std::string url;
  for (const char letter : name) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool is_safe = std::isalnum(byte) != 0 || letter == '-' || letter == '.' || letter == '_';
    url += is_safe ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return url;
}

std::string on_one_line(const Entry& entry) {
  return std::string(sign_of(entry.mark)) + entry.text +
         (entry.note.empty() ? "" : " (" + entry.note + ')');
}

std::string in_bold(std::string_view text) { return "**" + escape_markdown(trim(text)) + "**"; }

class MarkdownWriter {
 public:
  explicit MarkdownWriter(std::string_view stem) : stem_(stem) {}

  MarkdownPage write(const Document& document) && {
    put("# " + escape_markdown(document.title));
    add(Paragraph{document.subtitle});
    for (const Chapter& chapter : document.chapters) {
      add(chapter.head, "## ");
      for (const Section& section : chapter.sections) {
        add(section, "### ");
      }
    }
    page_.text += "---\n\n" + escape_markdown(document.footer) + '\n';
    return std::move(page_);
  }

 private:
  void put(const std::string& paragraph) { page_.text += paragraph + "\n\n"; }

  void attach(const std::string& description, std::string_view extension, std::string content) {
    std::string name = fmt::format("{}-{}.{}", stem_, page_.attachments.size() + 1, extension);
    if (page_.text.size() == last_image_end_) {
      page_.text.pop_back();  // images in one paragraph stand side by side
    }
    put(fmt::format("![{}]({})", escape_markdown(description), as_url(name)));
    last_image_end_ = page_.text.size();
    page_.attachments.push_back({std::move(name), std::move(content)});
  }

  void add(const Paragraph& paragraph) { put(escape_markdown(paragraph.text)); }

  void add(const Tiles& tiles) {
    std::string line;
    for (const Entry& entry : tiles.entries) {
      line += fmt::format("{}{} {}", line.empty() ? "" : " · ", in_bold(entry.text),
                          escape_markdown(entry.note));
    }
    put(line);
  }

  void add(const Findings& findings) {
    for (const Entry& entry : findings.entries) {
      page_.text += fmt::format("- {} {}\n", in_bold(entry.text), escape_markdown(entry.note));
    }
    page_.text += '\n';
  }

  void add(const Parameters& parameters) {
    std::string line;
    for (const Entry& entry : parameters.entries) {
      line += fmt::format("{}{}: {}", line.empty() ? "" : " · ", in_bold(entry.note),
                          escape_markdown(entry.text));
    }
    put(line);
  }

  void add(const Grid& grid) {
    const std::vector<ShownColumn> columns = shown_columns(grid);
    Table table;
    for (const auto& [index, is_numeric] : columns) {
      table.columns.push_back(
          {on_one_line(grid.headings[index]), is_numeric ? Align::right : Align::left});
    }
    const auto add_row = [&](const Row& row) {
      std::vector<Cell>& cells = table.rows.emplace_back();
      for (const ShownColumn& column : columns) {
        cells.push_back({on_one_line(row[column.index])});
      }
    };
    for (const Row& row : grid.rows) {
      add_row(row);
    }
    if (!grid.totals.empty()) {
      add_row(grid.totals);
    }
    page_.text += render_markdown(table) + '\n';
  }

  void add(const Chart& chart) {
    attach(chart.title + (chart.title.empty() ? "" : ": ") + chart.caption, "svg", svg_file(chart));
  }

  void add(const Picture& picture) { attach(picture.caption, "png", picture.png); }

  void add(const std::vector<Block>& blocks) {
    for (const Block& block : blocks) {
      std::visit([this](const auto& held) { this->add(held); }, block);
    }
  }

  void add(const Section& section, const std::string& level) {
    put(level + escape_markdown(section.title));
    add(section.blocks);
    for (const Fold& fold : section.folds) {
      put("<details><summary>" + escape_markup(fold.title) + "</summary>");
      add(fold.blocks);
      put("</details>");
    }
  }

  std::string stem_;
  MarkdownPage page_;
  std::size_t last_image_end_ = 0;
};

}  // namespace

MarkdownPage to_markdown(const Document& document, std::string_view stem) {
  return MarkdownWriter(stem).write(document);
}

}  // namespace peakline::detail::report

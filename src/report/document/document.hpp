#pragma once

// What a report says, apart from how HTML or Markdown shows it. All text is plain: writers escape.

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace peakline::detail::report {

enum class Mark : std::uint8_t { plain, best, differs, good, warning, bad, gap };

/// A table's cell, a tile or a finding.
struct Entry {
  std::string text;
  std::string note;  ///< in small print
  Mark mark = Mark::plain;
  std::optional<double> order;  ///< what it sorts by, if it is a number
  double shade = 0;             ///< from 0 to 1
  std::string link;             ///< a section's anchor
};

[[nodiscard]] inline Entry words(std::string text, std::string note = "", Mark mark = Mark::plain) {
  Entry entry;
  entry.text = std::move(text);
  entry.note = std::move(note);
  entry.mark = mark;
  return entry;
}

[[nodiscard]] inline Entry number(std::string text, double order, std::string note = "") {
  Entry entry = words(std::move(text), std::move(note));
  entry.order = order;
  return entry;
}

using Row = std::vector<Entry>;

/// The first cell names its row. A column is numeric if its heading or any cell has an `order`, and
/// is left out if no cell has text.
struct Grid {
  Row headings;
  std::vector<Row> rows;
  Row totals;  ///< stays at the foot; may be empty
};

struct Paragraph {
  std::string text;
};

/// Headline figures, each over its `note`.
struct Tiles {
  std::vector<Entry> entries;
};

/// Sentences, each followed by its `note`.
struct Findings {
  std::vector<Entry> entries;
};

/// Values, each named by its `note`.
struct Parameters {
  std::vector<Entry> entries;
};

struct Drawing {
  std::string shapes;  ///< SVG elements
  int width = 0;
  int height = 0;
};

struct Chart {
  std::string title;
  std::string caption;
  Drawing drawing;
};

struct Picture {
  std::string png;
  std::string caption;
};

using Block = std::variant<Paragraph, Tiles, Findings, Parameters, Grid, Chart, Picture>;

/// Hidden until the reader asks.
struct Fold {
  std::string title;
  std::vector<Block> blocks;
};

struct Section {
  std::string title;
  std::string anchor;
  std::vector<Block> blocks;
  std::vector<Fold> folds;
};

struct Chapter {
  Section head;
  std::vector<Section> sections;
};

struct Document {
  std::string title;
  std::string subtitle;
  std::vector<Chapter> chapters;
  std::string footer;
};

}  // namespace peakline::detail::report

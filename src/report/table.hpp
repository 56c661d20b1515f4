#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace peakline::detail {

enum class Tone : std::uint8_t { plain, good, warning, bad };
enum class Align : std::uint8_t { left, right };
enum class Colour : std::uint8_t { off, on };

struct Cell {
  std::string text;
  Tone tone = Tone::plain;
};

struct Column {
  std::string heading;
  Align align = Align::left;
};

struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows;
};

[[nodiscard]] std::string painted(const std::string& text, Tone tone, Colour colour);

/// Aligned columns, indented by two. Columns with no text in any row are left out.
[[nodiscard]] std::string render_text(const Table& table, Colour colour);
[[nodiscard]] std::string render_markdown(const Table& table);

/// Text that Markdown shows as it is, on one line.
[[nodiscard]] std::string escape_markdown(std::string_view text);

}  // namespace peakline::detail

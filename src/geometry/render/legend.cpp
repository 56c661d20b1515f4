#include "geometry/render/legend.hpp"

#include <fmt/format.h>
#include <stb_easy_font.h>

namespace peakline::detail::render {
namespace {

// In the font's own dots.
constexpr int row_height = 15;
constexpr int swatch_size = 9;
constexpr int text_indent = 14;
constexpr int margin = 12;

/// The font has printable ASCII alone, and does not check for it.
std::string printable(std::string name) {
  constexpr std::size_t longest = 28;
  std::ranges::replace_if(name, [](unsigned char byte) { return byte < ' ' || byte > '~'; }, '?');
  return name.size() > longest ? name.substr(0, longest - 3) + "..." : name;
}

void draw_text(std::string text, int left, int top, int dot_size, Canvas& canvas) {
  struct Corner {
    float x, y, z;
    std::uint32_t colour;
  };
  constexpr std::size_t most_corners_a_letter = 64;
  std::vector<Corner> corners(text.size() * most_corners_a_letter);
  const auto strokes = static_cast<std::size_t>(
      stb_easy_font_print(0, 0, text.data(), nullptr, corners.data(),
                          static_cast<int>(corners.size() * sizeof(Corner))));
  const auto scaled = [&](float dots) { return static_cast<int>(dots) * dot_size; };
  for (std::size_t i = 0; i < strokes; ++i) {
    const Corner& first = corners[4 * i];
    const Corner& opposite = corners[4 * i + 2];
    canvas.fill(left + scaled(first.x), top + scaled(first.y), left + scaled(opposite.x),
                top + scaled(opposite.y), from_hex(0xDDE2EA));
  }
}

}  // namespace

int draw_legend(std::vector<Swatch> swatches, Canvas& canvas) {
  const int dot_size = std::max(Canvas::samples_across_pixel, canvas.width() / 600);
  const int rows = (canvas.height() / dot_size - 2 * margin) / row_height;
  if (rows < 2) {
    return 0;
  }
  if (const auto room = static_cast<std::size_t>(rows); swatches.size() > room) {
    swatches[room - 1] = {fmt::format("and {} more", swatches.size() - room + 1),
                          from_hex(background_colour)};
    swatches.resize(room);
  }
  int text_width = 0;
  for (Swatch& swatch : swatches) {
    swatch.name = printable(swatch.name);
    text_width = std::max(text_width, stb_easy_font_width(swatch.name.data()));
  }
  const int width = (text_indent + text_width + margin) * dot_size;
  if (width > canvas.width() / 3) {
    return 0;
  }
  const int left = canvas.width() - width;
  int top = (canvas.height() / dot_size - static_cast<int>(swatches.size()) * row_height) / 2;
  for (const auto& [name, colour] : swatches) {
    canvas.fill(left, top * dot_size, left + swatch_size * dot_size, (top + swatch_size) * dot_size,
                colour);
    draw_text(name, left + text_indent * dot_size, (top + 1) * dot_size, dot_size, canvas);
    top += row_height;
  }
  return width;
}

}  // namespace peakline::detail::render

#include "geometry/render/canvas.hpp"

#include <stb_image_write.h>

#include <peakline/error.hpp>

namespace peakline::detail::render {
namespace {

/// A steep slope changes depth quickly too, but evenly.
bool is_an_edge(const Sample& before, const Sample& here, const Sample& after) {
  constexpr float jump = 12;
  return here.volume != complement &&
         (here.volume != after.volume || before.depth + after.depth - 2 * here.depth > jump);
}

int within(double place, int size) {
  return static_cast<int>(std::clamp(place, 0.0, static_cast<double>(size)));
}

unsigned char to_byte(float light) {
  return static_cast<unsigned char>(
      std::lround(255 * std::pow(std::clamp(light, 0.0F, 1.0F), 1 / display_gamma)));
}

}  // namespace

Canvas::Canvas(int pixels_wide, int pixels_high, const Rgb& background)
    : width_(pixels_wide * samples_across_pixel),
      height_(pixels_high * samples_across_pixel),
      samples_(index_of(0, height_), {.colour = background}) {}

void Canvas::outline() {
  for (int y = 1; y + 1 < height_; ++y) {
    for (int x = 1; x + 1 < width_; ++x) {
      Sample& here = at(x, y);
      if (is_an_edge(at(x - 1, y), here, at(x + 1, y)) ||
          is_an_edge(at(x, y - 1), here, at(x, y + 1))) {
        here.colour = lit(here.colour, 0.2);
      }
    }
  }
}

void Canvas::stroke(const Vec3& from, const Vec3& to, double radius, const Rgb& colour,
                    double opacity) {
  const Vec3 span = to - from;
  const double span_squared = span.x * span.x + span.y * span.y;
  const double reach = radius + 1;
  const int right = within(std::max(from.x, to.x) + reach, width_);
  const int bottom = within(std::max(from.y, to.y) + reach, height_);
  for (int y = within(std::min(from.y, to.y) - reach, height_); y < bottom; ++y) {
    for (int x = within(std::min(from.x, to.x) - reach, width_); x < right; ++x) {
      const double dx = x + 0.5 - from.x;
      const double dy = y + 0.5 - from.y;
      const double along =
          span_squared > 0 ? std::clamp((dx * span.x + dy * span.y) / span_squared, 0.0, 1.0) : 0;
      const double cover = radius + 0.5 - length({dx - along * span.x, dy - along * span.y, 0});
      // The slack keeps a mark on a wall from sinking into it.
      if (cover > 0 && from.z + along * span.z < at(x, y).depth + 3 * reach) {
        at(x, y).colour = mix(at(x, y).colour, colour, opacity * std::min(cover, 1.0));
      }
    }
  }
}

void Canvas::fill(int left, int top, int right, int bottom, const Rgb& colour) {
  for (int y = std::max(top, 0); y < std::min(bottom, height_); ++y) {
    for (int x = std::max(left, 0); x < std::min(right, width_); ++x) {
      at(x, y).colour = colour;
    }
  }
}

Rgb Canvas::pixel_from(int left, int top) const {
  Rgb mean;
  for (int i = 0; i < samples_across_pixel * samples_across_pixel; ++i) {
    const std::size_t index =
        index_of(left + i % samples_across_pixel, top + i / samples_across_pixel);
    mean = mix(mean, samples_[index].colour, 1.0 / (i + 1));
  }
  return mean;
}

std::string Canvas::to_png() const {
  std::vector<unsigned char> bytes;
  for (int y = 0; y < height_; y += samples_across_pixel) {
    for (int x = 0; x < width_; x += samples_across_pixel) {
      const auto [red, green, blue] = pixel_from(x, y);
      bytes.insert(bytes.end(), {to_byte(red), to_byte(green), to_byte(blue)});
    }
  }
  std::string png;
  const auto append = [](void* file, void* piece, int size) {
    static_cast<std::string*>(file)->append(static_cast<const char*>(piece),
                                            static_cast<std::size_t>(size));
  };
  stbi_write_png_compression_level = 64;  // how many earlier matches it tries
  if (stbi_write_png_to_func(append, &png, width_ / samples_across_pixel,
                             height_ / samples_across_pixel, 3, bytes.data(), 0) == 0) {
    throw OutOfMemory("there is no memory to compress the picture; choose a smaller --size");
  }
  return png;
}

}  // namespace peakline::detail::render

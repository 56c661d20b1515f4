#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "geometry/render/colour.hpp"
#include "geometry/render/space.hpp"

namespace peakline::detail::render {

struct Sample {
  Rgb colour;
  float depth = std::numeric_limits<float>::infinity();  ///< in sample widths
  std::int32_t volume = complement;
};

/// A picture with several samples to a pixel, which smooths its edges. Places are in samples.
class Canvas {
 public:
  static constexpr int samples_across_pixel = 2;

  Canvas(int pixels_wide, int pixels_high, const Rgb& background);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] Sample& at(int x, int y) { return samples_[index_of(x, y)]; }

  /// Darkens the samples where the volume changes or the depth jumps.
  void outline();

  /// A line with round ends, hidden behind what is nearer. The ends' z is their depth.
  void stroke(const Vec3& from, const Vec3& to, double radius, const Rgb& colour, double opacity);

  void fill(int left, int top, int right, int bottom, const Rgb& colour);

  [[nodiscard]] std::string to_png() const;

 private:
  [[nodiscard]] std::size_t index_of(int x, int y) const {
    return static_cast<std::size_t>(y) * static_cast<std::size_t>(width_) +
           static_cast<std::size_t>(x);
  }

  [[nodiscard]] Rgb pixel_from(int left, int top) const;

  int width_;
  int height_;
  std::vector<Sample> samples_;
};

}  // namespace peakline::detail::render

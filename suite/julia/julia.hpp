#pragma once

#include <cstdint>
#include <peakline/benchmark.hpp>
#include <span>
#include <string>
#include <vector>

namespace peakline::suite {

/// Red, green and blue of each pixel, from 0 to 1, in rows from the top.
struct Frame {
  static constexpr std::uint32_t tile_width = 8;  // draw_pixels numbers a tile of this shape
  static constexpr std::uint32_t tile_height = 16;
  static constexpr std::uint32_t tile_pixels = tile_width * tile_height;

  std::uint32_t width;
  std::uint32_t height;
  Span<float> channels;

  [[nodiscard]] std::size_t pixels() const { return std::size_t{width} * height; }
  [[nodiscard]] std::uint32_t tiles_across() const { return (width - 1) / tile_width + 1; }
  [[nodiscard]] std::uint32_t tiles_down() const { return (height - 1) / tile_height + 1; }
};

class Julia {
 public:
  Frame frame{};

  explicit Julia(Case& setup);

  /// Ends a timed call: brings the picture to the host, if the case asks for that.
  void read_back(Stream& stream);

  [[nodiscard]] Work work() const { return {.amount = static_cast<double>(frame.pixels())}; }
  [[nodiscard]] Mismatch check(Stream& stream) const;

 private:
  [[nodiscard]] Mismatch compare(std::span<const float> channels) const;

  Case* setup_;
  std::vector<float> on_host_;  ///< empty unless it is read back
};

void draw_julia_cpu(const Frame& frame);
void draw_julia_cuda(Stream& stream, const Frame& frame);

}  // namespace peakline::suite

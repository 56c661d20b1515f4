#pragma once

// `peak.cache` and `peak.texture`: every compute unit reads a working set over and over, and sums
// what it reads.

#include <algorithm>

#include "peaks/peaks.hpp"

namespace peakline::suite {

/// The order in which one group goes round `tiles` tiles from `first` on.
struct alignas(16) Route {
  unsigned first;
  unsigned tiles;
  unsigned start;  ///< counted from `first`
  unsigned step;   ///< shares no factor with `tiles`, so a pass visits each once

  /// The place a step further on, where each tile has `places` of them.
  [[nodiscard]] constexpr unsigned after(unsigned place, unsigned places = 1) const {
    const unsigned next = place + step * places;
    return std::min(next, next - tiles * places);  // which wraps unless `next` is past the end
  }
};

struct Sweep {
  static constexpr std::size_t tile_words = 1024;
  static constexpr unsigned tile_texels = tile_words / 4;

  Span<const Route> routes;  ///< one a group
  Span<Word> sums;           ///< the same
  unsigned passes = 1;
};

/// An RGBA float image of 2^size_bits texels. Read number i takes texel i x stride, modulo their
/// count: an odd stride visits each once.
struct Image {
  unsigned size_bits = 0;
  unsigned stride = 1;

  [[nodiscard]] constexpr unsigned width_bits() const { return (size_bits + 1) / 2; }
  [[nodiscard]] constexpr std::size_t width() const { return std::size_t{1} << width_bits(); }
  [[nodiscard]] constexpr std::size_t height() const { return std::size_t{1} << size_bits / 2; }
  [[nodiscard]] constexpr unsigned texel(unsigned read) const {
    return read * stride & ((1U << size_bits) - 1);
  }
};

struct Swept {
  Span<const Word> words;
  std::vector<Route> routes;
  Sweep sweep;
  PeakKernel<Sweep> kernel;

  Swept(Case& setup, std::size_t bytes);
  void run(Stream& stream) const { kernel(stream, sweep); }
  [[nodiscard]] Work work() const;

 protected:
  void calibrate(Case& setup, unsigned least_passes);

  /// A pass takes the 16 bytes `place_of(i)` as its read number i.
  [[nodiscard]] Mismatch check_sums(Stream& stream,
                                    const std::function<unsigned(unsigned)>& place_of) const;
};

struct Cache : Swept {
  explicit Cache(Case& setup);
  [[nodiscard]] Mismatch check(Stream& stream) const;
};

struct Texture : Swept {
  Image image;

  explicit Texture(Case& setup);
  [[nodiscard]] Mismatch check(Stream& stream) const;
};

[[nodiscard]] PeakKernel<Sweep> cache_kernel_cpu(const Cache& job);
[[nodiscard]] PeakKernel<Sweep> cache_kernel_cuda(const Cache& job);
[[nodiscard]] PeakKernel<Sweep> cache_kernel_opencl(const Cache& job, Stream& stream);

// Each copies the words to an image, which the kernel owns.
[[nodiscard]] PeakKernel<Sweep> texture_kernel_cuda(const Texture& job, Stream& stream);
[[nodiscard]] PeakKernel<Sweep> texture_kernel_opencl(const Texture& job, Stream& stream);

}  // namespace peakline::suite

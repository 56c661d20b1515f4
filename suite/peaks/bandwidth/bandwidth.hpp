#pragma once

// The four memory peaks. Arrays are `bytes` rounded down to whole 64-byte lines.

#include <cstdint>
#include <peakline/benchmark.hpp>

namespace peakline::suite {

using Word = std::uint32_t;

/// Sums each tile of the input.
struct Read {
  static constexpr std::size_t tile_words = 8192;

  Span<const Word> input;
  Span<Word> tile_sums;

  explicit Read(Case& setup);
  [[nodiscard]] Work work() const;
  [[nodiscard]] Mismatch check(Stream& stream) const;
};

/// Writes index x multiplier, which no memory controller can compress.
struct Write {
  static constexpr Word multiplier = 0x9E3779B1U;

  Span<Word> output;

  explicit Write(Case& setup);
  [[nodiscard]] Work work() const;
  [[nodiscard]] Mismatch check(Stream& stream) const;
};

struct Copy {
  Span<const Word> input;
  Span<Word> output;

  explicit Copy(Case& setup);
  [[nodiscard]] Work work() const;
  [[nodiscard]] Mismatch check(Stream& stream) const;
};

/// output = first + scale x second
struct Triad {
  static constexpr float scale = 3;

  Span<const float> first;
  Span<const float> second;
  Span<float> output;

  explicit Triad(Case& setup);
  [[nodiscard]] Work work() const;
  [[nodiscard]] Mismatch check(Stream& stream) const;
};

void implement_bandwidth_cpu(Registry& registry);
void implement_bandwidth_cuda(Registry& registry);
void implement_bandwidth_opencl(Registry& registry);

}  // namespace peakline::suite

#pragma once

// The four memory peaks. Arrays are `bytes` rounded down to whole 64-byte lines.

#include "peaks/peaks.hpp"

namespace peakline::suite {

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

  // Whole numbers under 2^21, so that the triad is exact whether or not it is fused.
  static constexpr float first_at(std::size_t index) {
    return static_cast<float>(word_at(index) >> 11U);
  }
  static constexpr float second_at(std::size_t index) { return first_at(~index); }
  static constexpr float output_at(std::size_t index) {
    return first_at(index) + scale * second_at(index);
  }

  Span<const float> first;
  Span<const float> second;
  Span<float> output;

  explicit Triad(Case& setup);
  [[nodiscard]] Work work() const;
  [[nodiscard]] Mismatch check(Stream& stream) const;
};

[[nodiscard]] Call copy_opencl(const Case& setup, Span<const Word> input, Span<Word> output);
[[nodiscard]] Call triad_cuda(Span<const float> first, Span<const float> second,
                              Span<float> output);
[[nodiscard]] Call triad_opencl(const Case& setup, Span<const float> first,
                                Span<const float> second, Span<float> output);

void implement_bandwidth_cpu(Registry& registry);
void implement_bandwidth_cuda(Registry& registry);
void implement_bandwidth_opencl(Registry& registry);

}  // namespace peakline::suite

#pragma once

// Reads an array of whole numbers once, and puts each through `steps` multiply-adds. All but the
// last add one to it, and the last adds it to its tile's sum. The factor and the term are both 1
// but arrive at run time, so no step can be left out, and the arithmetic is exact.

#include "peaks/peaks.hpp"

namespace peakline::suite {

template <class T>
struct Mix {
  static constexpr std::size_t tile_size = 32768 / sizeof(T);
  static constexpr unsigned vectors = 8;  ///< that a thread works on at once

  Span<const T> input;
  Span<Word> tile_sums;
  unsigned steps = 1;
  T factor = 1;
  T term = 1;
};

template <class T>
struct Roofline {
  Mix<T> mix;
  PeakKernel<Mix<T>> kernel;

  explicit Roofline(Case& setup);
  [[nodiscard]] Work work() const;
  [[nodiscard]] Mismatch check(Stream& stream) const;
};

void run_mix_cpu(const Mix<float>& mix);
void run_mix_cpu(const Mix<double>& mix);
void run_mix_cuda(Stream& stream, const Mix<float>& mix);
void run_mix_cuda(Stream& stream, const Mix<double>& mix);

}  // namespace peakline::suite

#pragma once

#include <complex>
#include <cstddef>
#include <peakline/benchmark.hpp>
#include <peakline/fft.hpp>

#include "fft/signals.hpp"

namespace peakline::suite {

using FftTypes = Types<float, double>;

/// `batch` transforms of `length` points, one after another in memory. An implementation reports
/// its `workspace_bytes` as a counter, and leaves a separate input as it was.
template <class T>
struct Fft {
  std::size_t length;
  std::size_t batch;
  FftDirection direction;
  bool is_in_place;
  Span<const std::complex<T>> input;  ///< the same range as `output`, if in place
  Span<std::complex<T>> output;

  explicit Fft(Case& setup);

  [[nodiscard]] Work work() const;
  [[nodiscard]] Mismatch check(Stream& stream) const;

 private:
  Case* setup_;
  FftSignals<T> signals_;
};

}  // namespace peakline::suite

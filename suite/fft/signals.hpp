#pragma once

#include <complex>
#include <cstddef>
#include <peakline/benchmark/check.hpp>
#include <peakline/fft.hpp>
#include <span>
#include <vector>

#include "fft/reference.hpp"

namespace peakline::suite {

struct FftVerdict {
  Mismatch mismatch;
  double relative_error = 0;  ///< of the whole batch, in the 2-norm
};

/// An endless batch of random signals whose every bin is known in higher precision, for the price
/// of one reference transform. Signal s is a[s] u + b[s] reversed(u), for one random u, so its
/// transform is a[s] U + b[s] reversed(U). The factors share T's digits, and nothing is rounded.
template <class T>
class FftSignals {
 public:
  explicit FftSignals(std::size_t length);

  [[nodiscard]] std::size_t length() const { return base_.size(); }

  /// The element at `index` of the batch.
  [[nodiscard]] std::complex<T> operator()(std::size_t index) const;

  /// Each transform in `output` must be within `error_bound()` of its reference.
  [[nodiscard]] FftVerdict judge(Stream& stream, Span<const std::complex<T>> output,
                                 FftDirection direction) const;

  /// The most that rounding can add to one transform, relative to it in the 2-norm.
  [[nodiscard]] double error_bound() const;

 private:
  struct Squares {
    double error = 0;
    double reference = 0;

    void operator+=(const Squares& other) {
      error += other.error;
      reference += other.reference;
    }
  };

  /// `bins` start at `index` of the batch, and lie in one transform.
  [[nodiscard]] Squares compare(std::size_t index, std::span<const std::complex<T>> bins,
                                FftDirection direction) const;

  std::vector<std::complex<T>> base_;
  std::vector<std::complex<Wider<T>>> spectrum_;
};

}  // namespace peakline::suite

#pragma once

#include <gtest/gtest.h>

#include <complex>
#include <cstddef>
#include <peakline/fft.hpp>
#include <vector>

#include "fft/signals.hpp"

namespace peakline::test {

struct FftTrial {
  std::size_t batch = 1;
  FftDirection direction = FftDirection::forward;
  bool is_in_place = false;
  std::size_t input_offset = 0;  ///< elements past a well-aligned address
  std::size_t output_offset = 0;
};

/// A plan and the reference for its length.
template <class T>
class FftTrials {
 public:
  FftTrials(const Device& device, std::size_t length) : plan_(device, length), signals_(length) {}

  [[nodiscard]] const FftPlan<T>& plan() const { return plan_; }
  [[nodiscard]] std::vector<std::complex<T>> input(std::size_t batch) const;

  /// The output must be about as accurate as a good library's, and nothing else may change.
  [[nodiscard]] testing::AssertionResult run(Stream& stream, const FftTrial& trial) const;

 private:
  FftPlan<T> plan_;
  suite::FftSignals<T> signals_;
};

/// Forward and apart, then inverse and in place, with a batch that fills no tile.
template <class T>
[[nodiscard]] testing::AssertionResult transforms_both_ways(Stream& stream, std::size_t length);

/// The same for one signal whose every bin has a closed form, which spares the longest lengths a
/// reference transform.
template <class T>
[[nodiscard]] testing::AssertionResult transforms_a_sweep(Stream& stream, std::size_t length);

}  // namespace peakline::test

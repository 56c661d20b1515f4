#pragma once

#include "kernels/sort/cuda/sample_sort/shape.cuh"

namespace peakline::detail::sample_sort {

template <class Word>
struct Range {
  Word low = ~Word{0};
  Word high = 0;  ///< inclusive

  __device__ void include(Word word) {
    low = min(low, word);
    high = max(high, word);
  }

  /// All threads' ranges together. The whole block calls it, and passes a barrier before the next.
  template <unsigned Threads>
  [[nodiscard]] __device__ Range of_block() const {
    __shared__ Word ends[2][Threads / warp_size];
    const Range warp = of_warp();
    if (lane_index() == 0) {
      ends[0][warp_index()] = warp.low;
      ends[1][warp_index()] = warp.high;
    }
    __syncthreads();
    const unsigned other = lane_index() % (Threads / warp_size);
    return Range{ends[0][other], ends[1][other]}.of_warp();
  }

  [[nodiscard]] __device__ Range widened(Word margin) const {
    return {low - min(low, margin), high + min(~high, margin)};
  }

 private:
  [[nodiscard]] __device__ Range of_warp() const {
    return {cu::warp_reduce(low, cu::Min<Word>{}), cu::warp_reduce(high, cu::Max<Word>{})};
  }
};

/// Cuts a range into parts of one width. What lies outside it joins the nearest.
template <class Word>
class EvenCuts {
 public:
  __device__ EvenCuts(Range<Word> range, unsigned parts)
      : low_(range.low), span_(range.high - range.low), shift_(leading_zeros(span_ | 1U)) {
    // Just enough under 2^32 that no rounding takes the range's end past the last part.
    constexpr float whole = 0x1.FFFFp31F;
    const auto width = static_cast<float>(fraction(span_) | 1U << 31U);
    scale_ = static_cast<unsigned>(__fdividef(whole * static_cast<float>(parts), width));
    scale_ = max(scale_, parts);
  }

  __device__ unsigned operator()(Word word) const {
    return __umulhi(fraction(min(max(word, low_) - low_, span_)), scale_);
  }

  /// Cuts each part into `each`, so that part `p` becomes those from `p * each` on.
  [[nodiscard]] __device__ EvenCuts finer(unsigned each) const {
    EvenCuts cuts = *this;
    cuts.scale_ *= each;
    return cuts;
  }

 private:
  static constexpr unsigned low_bits = 8 * sizeof(Word) - 32;

  __device__ static unsigned leading_zeros(Word word) {
    return static_cast<unsigned>(low_bits == 0 ? __clz(static_cast<int>(word))
                                               : __clzll(static_cast<long long>(word)));
  }

  [[nodiscard]] __device__ unsigned fraction(Word offset) const {
    return static_cast<unsigned>(offset << shift_ >> low_bits);
  }

  Word low_;
  Word span_;
  unsigned shift_;
  unsigned scale_;
};

}  // namespace peakline::detail::sample_sort

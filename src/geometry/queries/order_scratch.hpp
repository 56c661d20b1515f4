#pragma once

// How the CUDA and OpenCL back ends cut a batch into pieces and sort each.

#include "geometry/queries/batch.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail {

/// Calls `answer(first, count)` for pieces of nearly equal size.
template <class Answer>
void for_each_gpu_piece(std::size_t count, const Answer& answer) {
  const std::size_t size = divide_up(count, divide_up(count, gpu_binning.largest_piece));
  for (std::size_t first = 0; first < count; first += size) {
    answer(first, static_cast<std::uint32_t>(std::min(size, count - first)));
  }
}

/// The arrays of a counting sort, in one span of scratch memory.
struct OrderScratch {
  static constexpr std::size_t plan_words = sizeof(rays::BinPlan) / sizeof(std::uint32_t);

  std::uint32_t bits;
  Span<std::uint32_t> starts;  ///< of each bin in `order`
  Span<rays::BinPlan> plan;
  Span<std::uint32_t> bins;  ///< of each query
  Span<std::uint32_t> order;

  /// Zero for a piece that is not worth sorting.
  [[nodiscard]] static std::size_t words_for(std::size_t count) {
    return count < gpu_binning.smallest_piece
               ? 0
               : plan_words + (std::size_t{1} << gpu_binning.bits_for(count)) + 2 * count;
  }

  /// The plan comes first, since an OpenCL span counts its offset in whole elements.
  OrderScratch(Span<std::uint32_t> words, std::size_t count)
      : bits(gpu_binning.bits_for(count)),
        starts(words.subspan(plan_words, std::size_t{1} << bits)),
        plan(words.subspan(0, plan_words).bytes()),
        bins(words.subspan(plan_words + starts.size(), count)),
        order(words.subspan(plan_words + starts.size() + count, count)) {}
};

}  // namespace peakline::detail

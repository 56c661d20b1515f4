#pragma once

// How the CUDA and OpenCL back ends cut a batch into pieces and sort each.

#include <array>
#include <peakline/detail/tuned.hpp>

#include "geometry/queries/batch.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail {

[[nodiscard]] inline Tuned tuned_for(const Stream& stream, const BatchCall& call) {
  constexpr std::array by_query{"ray.fire",        "ray.occluded", "ray.contains",
                                "ray.find_volume", "ray.closest",  "ray.track"};
  return {
      stream,
      {.kernel = by_query.at(static_cast<std::size_t>(call.query)),
       .element_bytes = call.options.precision == Precision::f32 ? sizeof(float) : sizeof(double),
       .size = call.count}};
}

/// `gpu_binning` for a batch of `count`, as tuned. No queries a bin means no sorting.
[[nodiscard]] inline Binning binning_for(const Tuned& tuned, std::size_t count,
                                         std::size_t worth_sorting = gpu_binning.smallest_piece) {
  constexpr std::size_t fewest_to_sort = 1U << 13U;
  constexpr unsigned usual = gpu_binning.queries_per_bin;
  const unsigned built_in = count < worth_sorting ? 0 : usual;
  const unsigned per_bin =
      count < fewest_to_sort ? 0 : tuned.pick("queries_per_bin", built_in, {0, 16, 64, 256});
  return per_bin == 0 ? Binning{SIZE_MAX, gpu_binning.largest_piece, usual}
                      : Binning{fewest_to_sort, gpu_binning.largest_piece, per_bin};
}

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
  [[nodiscard]] static std::size_t words_for(std::size_t count, const Binning& binning) {
    return count < binning.smallest_piece
               ? 0
               : plan_words + (std::size_t{1} << binning.bits_for(count)) + 2 * count;
  }

  /// The plan comes first, since an OpenCL span counts its offset in whole elements.
  OrderScratch(Span<std::uint32_t> words, std::size_t count, const Binning& binning)
      : bits(binning.bits_for(count)),
        starts(words.subspan(plan_words, std::size_t{1} << bits)),
        plan(words.subspan(0, plan_words).bytes()),
        bins(words.subspan(plan_words + starts.size(), count)),
        order(words.subspan(plan_words + starts.size() + count, count)) {}
};

}  // namespace peakline::detail

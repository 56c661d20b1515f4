#include <peakline/cuda/detail/reduce_kernel.cuh>

#include "kernels/arg_reduce/arg_reduce.hpp"
#include "kernels/tuned_for.hpp"

namespace peakline::detail {

template <class Rank>
struct Candidate {
  std::uint64_t index;
  Rank rank;
};

struct BetterCandidate {
  static constexpr bool commutative = true;

  template <class Rank>
  __device__ Candidate<Rank> operator()(Candidate<Rank> a, Candidate<Rank> b) const {
    const bool takes_b = b.rank == a.rank ? b.index < a.index : b.rank < a.rank;
    return {takes_b ? b.index : a.index, min(a.rank, b.rank)};
  }
};

namespace {

/// A signed integer in the order of `is_better_minimum`, which compares with no branch.
template <class T>
using RankOf = std::conditional_t<sizeof(T) <= 4, std::int32_t, std::int64_t>;

template <class T>
__device__ RankOf<T> rank_of(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    const auto bits = std::bit_cast<RankOf<T>>(value);
    const RankOf<T> magnitude = bits & Min<RankOf<T>>::identity;
    const RankOf<T> rank = bits < 0 ? -magnitude : magnitude;
    return is_nan(value) ? Max<RankOf<T>>::identity : rank;
  } else {
    return value;
  }
}

/// Only a vector's winner needs an index of 64 bits.
template <class T>
struct BestOfVector {
  Reorder<T> reorder;

  template <unsigned Width>
  __device__ Candidate<RankOf<T>> operator()(std::size_t first,
                                             const cu::Vector<T, Width>& vector) const {
    RankOf<T> best = Min<RankOf<T>>::identity;
    unsigned place = 0;  // NOLINT(misc-const-correctness): only narrow types leave it
#pragma unroll
    for (unsigned i = 0; i < Width; ++i) {
      const RankOf<T> rank = rank_of(reorder(vector.items[i]));
      if constexpr (sizeof(T) < 4) {  // the rank and its place fit one word, and one comparison
        best = min(best, rank * 256 + static_cast<int>(i));
      } else {
        place = rank < best ? i : place;
        best = min(best, rank);
      }
    }
    if constexpr (sizeof(T) < 4) {
      return {first + (best & 255), best >> 8};
    } else {
      return {first + place, best};
    }
  }
};

template <class T>
struct WriteWinner {
  const T* input;
  T* value;
  std::uint64_t* index;
  Reorder<T> reorder;

  __device__ void operator()(Candidate<RankOf<T>> winner) const {
    *index = winner.index;
    if constexpr (std::is_floating_point_v<T>) {  // a rank has lost a zero's sign and a NaN's bits
      *value = input[winner.index];
    } else {
      *value = reorder(static_cast<T>(winner.rank));
    }
  }
};

}  // namespace

void arg_reduce_cuda(Stream& stream, const ArgReduceCall& call) {
  const Tuned tuned = tuned_for(stream, "arg_reduce", call.type, call.input);
  visit_arg_reduce(call, [&]<class T>(auto input, Span<T> value, auto index, Reorder<T> reorder) {
    launch_reduce(stream, tuned, BestOfVector<T>{reorder}, BetterCandidate{},
                  Candidate<RankOf<T>>{~std::uint64_t{0}, Min<RankOf<T>>::identity},
                  WriteWinner<T>{input.data(), value.data(), index.data(), reorder}, input);
  });
}

}  // namespace peakline::detail

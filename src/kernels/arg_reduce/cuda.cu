#include <peakline/cuda/detail/reduce_kernel.cuh>

#include "kernels/arg_reduce/arg_reduce.hpp"

namespace peakline::detail {

template <class T>
struct Candidate {
  std::uint64_t index;
  T key;  ///< the reordered element
};

struct BetterCandidate {
  static constexpr bool commutative = true;

  template <class T>
  __device__ Candidate<T> operator()(Candidate<T> a, Candidate<T> b) const {
    const bool takes_b =
        b.index < a.index ? !is_better_minimum(a.key, b.key) : is_better_minimum(b.key, a.key);
    return {takes_b ? b.index : a.index, takes_b ? b.key : a.key};
  }
};

namespace {

/// Only a vector's winner needs an index of 64 bits.
template <class T>
struct BestOfVector {
  Reorder<T> reorder;

  template <unsigned Width>
  __device__ Candidate<T> operator()(std::size_t first, const cu::Vector<T, Width>& vector) const {
    if constexpr (sizeof(T) < 4) {  // the key and its place fit one word, and one comparison
      int best = Min<int>::identity;
#pragma unroll
      for (int i = 0; i < static_cast<int>(Width); ++i) {
        best = min(best, reorder(vector.items[i]) * 256 + i);
      }
      return {first + (best & 255), static_cast<T>(best >> 8)};
    } else {
      T best = reorder(vector.items[0]);
      unsigned place = 0;
#pragma unroll
      for (unsigned i = 1; i < Width; ++i) {
        if (const T key = reorder(vector.items[i]); is_better_minimum(key, best)) {
          best = key;
          place = i;
        }
      }
      return {first + place, best};
    }
  }
};

template <class T>
struct WriteWinner {
  T* value;
  std::uint64_t* index;
  Reorder<T> reorder;

  __device__ void operator()(Candidate<T> winner) const {
    *value = reorder(winner.key);
    *index = winner.index;
  }
};

}  // namespace

void arg_reduce_cuda(Stream& stream, const ArgReduceCall& call) {
  visit_arg_reduce(call, [&]<class T>(auto input, Span<T> value, auto index, Reorder<T> reorder) {
    launch_reduce(stream, BestOfVector<T>{reorder}, BetterCandidate{},
                  Candidate<T>{~std::uint64_t{0}, Min<T>::identity},
                  WriteWinner<T>{value.data(), index.data(), reorder}, input);
  });
}

}  // namespace peakline::detail

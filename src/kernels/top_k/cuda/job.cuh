#pragma once

// What the kernels of top-k are given, and the one number by which they order an element.

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "kernels/sort/key_code.hpp"

namespace peakline::detail::selection {

/// An element's rank above its index in the row. Lower is better, and no two of a row are equal.
template <class Key>
using Standing = std::conditional_t<sizeof(Key) == 4, std::uint64_t, __uint128_t>;

inline constexpr unsigned index_bits = 32;

template <class Key>
__device__ Standing<Key> standing_of(Key rank, unsigned index) {
  return Standing<Key>{rank} << index_bits | index;
}

template <class Key>
__device__ Key rank_of(Standing<Key> standing) {
  return static_cast<Key>(standing >> index_bits);
}

template <class Key>
struct Job {
  const Key* input;
  Key* values;
  std::uint64_t* indices;
  unsigned length;  ///< of a row
  unsigned k;
  KeyCode<Key> code;

  __device__ const Key* row(std::size_t index) const { return input + index * length; }

  __device__ Standing<Key> standing(Key key, unsigned index) const {
    return standing_of(code.rank(key), index);
  }
};

/// An element of a row's sample. Those that tie with it pass only up to about its index.
template <class Key>
struct Bar {
  KeyCode<Key>::Ties codes;
  unsigned index;
};

/// Additions to one cache line take turns, so each row's count has its own.
struct alignas(128) ListSize {
  unsigned elements;  ///< may exceed the capacity, and then the list is of no use
};

/// For each row, the elements that pass its bar.
template <class Key>
struct Shortlists {
  Bar<Key>* bars;
  ListSize* sizes;
  Standing<Key>* standings;  ///< `capacity` a row
  unsigned capacity;         ///< 0 if the rows have no lists
};

}  // namespace peakline::detail::selection

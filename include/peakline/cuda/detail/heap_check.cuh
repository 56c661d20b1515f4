#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <peakline/cuda/detail/instructions.cuh>
#include <peakline/cuda/detail/shape.cuh>
#include <peakline/cuda/vector.cuh>
#include <peakline/cuda/warp.cuh>

namespace peakline::detail {

/// Compares children with their parents, a warp at a time. The parents of a vector of children are
/// half a vector, and the element before it.
template <class T, unsigned Rows, class Less>
struct HeapCheck {
  static constexpr unsigned width = cu::vector_width<T> % 2 == 0 ? cu::vector_width<T> : 1;
  static constexpr unsigned vectors_a_tile = Rows * cu::warp_size;
  static constexpr std::size_t none = ~std::size_t{0};

  const T* data;
  std::size_t count;
  Less less;

  [[nodiscard]] __host__ __device__ std::size_t vectors() const { return count / width; }

  [[nodiscard]] __host__ __device__ unsigned tiles() const {
    return static_cast<unsigned>((vectors() + vectors_a_tile - 1) / vectors_a_tile);
  }

  /// The first of this thread's vectors of the tile that holds a violation, or `none`.
  __device__ std::size_t first_vector_in(unsigned tile) {
    const std::size_t start = std::size_t{tile} * vectors_a_tile;
    const std::size_t left = vectors() - start;
    const unsigned last =
        (left < vectors_a_tile ? static_cast<unsigned>(left) : vectors_a_tile) - 1;
    unsigned found = vectors_a_tile;
    // Past the end, threads check the last vector again: no branch then keeps the loads apart.
    const auto place = [&](unsigned row) {
      return min(row * cu::warp_size + cu::lane_index(), last);
    };
    if (Children::is_aligned(data)) {
      Children children[Rows];
#pragma unroll
      for (unsigned row = 0; row < Rows; ++row) {
        children[row] = load<true, Children>(data + start * width + place(row) * width);
      }
#pragma unroll
      for (unsigned row = 0; row < Rows; ++row) {
        found = violates<true>(start, place(row), children[row]) ? min(found, place(row)) : found;
      }
    } else {
#pragma unroll 1
      for (unsigned row = 0; row < Rows; ++row) {
        const auto children = load<false, Children>(data + start * width + place(row) * width);
        found = violates<false>(start, place(row), children) ? min(found, place(row)) : found;
      }
    }
    return found == vectors_a_tile ? none : start + found;
  }

  /// The first violation in a vector, which may be the partial one at the end; else `count`.
  __device__ std::size_t first_child_in(std::size_t vector) {
    const std::size_t child = vector * width + cu::lane_index();
    const bool is_child = cu::lane_index() < width && child != 0 && child < count;
    const unsigned violations =
        __ballot_sync(cu::all_lanes, is_child && less(data[(child - 1) / 2], data[child]));
    return violations == 0 ? count : vector * width + lowest_bit(violations);
  }

 private:
  using Children = cu::Vector<T, width>;
  using Parents = cu::Vector<T, (width + 1) / 2>;

  template <bool aligned, class Vector>
  __device__ static Vector load(const T* address) {
    if constexpr (aligned) {
      return Vector::template load<cu::Caching::reused>(address);
    } else {
      return Vector::load(address, Vector::size, zero_bits<T>());
    }
  }

  template <bool aligned>
  __device__ bool violates(std::size_t start, unsigned place, const Children& children) {
    const T* parents_start = data + start * width / 2;
    const bool is_root = start == 0 && place == 0;
    const int before = is_root ? 0 : (static_cast<int>(place * width) + 1) / 2 - 1;
    // NOLINTNEXTLINE(misc-const-correctness): wider vectors add to it
    bool any =
        less(load<aligned, cu::Vector<T, 1>>(parents_start + before).items[0], children.items[0]) &&
        !is_root;
    if constexpr (width > 1) {
      const auto parents = load<aligned, Parents>(parents_start + place * (width / 2));
#pragma unroll
      for (unsigned i = 1; i < width; ++i) {
        any |= static_cast<bool>(less(parents.items[(i - 1) / 2], children.items[i]));
      }
    }
    return any;
  }
};

}  // namespace peakline::detail

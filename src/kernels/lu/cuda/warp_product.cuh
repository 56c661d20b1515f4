#pragma once

#include <type_traits>

#include "kernels/lu/cuda/view.cuh"

namespace peakline::detail::lu_kernels {

/// The depth of the parts of A and B that are in shared memory together.
inline constexpr unsigned slab_depth = 16;

/// A column's length in shared memory. The padding spreads a warp's reads over the banks.
template <class T>
[[nodiscard]] constexpr unsigned padded(unsigned rows) {
  return rows + Pack<T>::size;
}

/// A warp's tile of AB - C, in registers. Its lanes stand in 8 rows and 4 columns, and each has a
/// Pack of every 8 in every fourth column. That suits the matrix units and plain multiply-adds
/// alike.
template <class T, unsigned Rows, unsigned Columns>
class WarpProduct {
  static constexpr unsigned pack_size = Pack<T>::size;
  static constexpr unsigned packs = Rows / (8 * pack_size);
  static constexpr unsigned own_columns = Columns / 4;

 public:
  /// Calls `visit(pack, row, column)` for this lane's.
  template <class Visit>
  __device__ void for_each_pack(const Visit& visit) {
#pragma unroll
    for (unsigned j = 0; j < own_columns; ++j) {
#pragma unroll
      for (unsigned i = 0; i < packs; ++i) {
        visit(sums_[i][j], row_of(i), column_of(j));
      }
    }
  }

  /// `a` is `Rows` by `slab_depth`, and `b` is `slab_depth` by `Columns`.
  template <unsigned ALeading>
  __device__ void add_slab(const T* a, const T* b) {
#if __CUDA_ARCH__ >= 900
    if constexpr (std::is_same_v<T, double>) {
#pragma unroll
      for (unsigned k = 0; k < slab_depth; k += 8) {
        add_by_matrix_units<ALeading>(a + k * ALeading, b + k);
      }
    } else
#endif
    {
#pragma unroll
      for (unsigned k = 0; k < slab_depth; k += pack_size) {
        add_by_lanes<ALeading>(a + k * ALeading, b + k);
      }
    }
  }

 private:
  static constexpr unsigned b_leading = padded<T>(slab_depth);

  __device__ static unsigned row_of(unsigned pack) {
    return (pack * 8 + lane_index() / 4) * pack_size;
  }
  __device__ static unsigned column_of(unsigned own) { return own * 4 + lane_index() % 4; }

  template <unsigned ALeading>
  __device__ void add_by_lanes(const T* a, const T* b) {
    Pack<T> right[own_columns];
#pragma unroll
    for (unsigned j = 0; j < own_columns; ++j) {
      right[j] = Pack<T>::at(b + column_of(j) * b_leading);
    }
#pragma unroll
    for (unsigned k = 0; k < pack_size; ++k) {
#pragma unroll
      for (unsigned i = 0; i < packs; ++i) {
        const Pack<T> left = Pack<T>::at(a + k * ALeading + row_of(i));
#pragma unroll
        for (unsigned j = 0; j < own_columns; ++j) {
#pragma unroll
          for (unsigned item = 0; item < pack_size; ++item) {
            sums_[i][j].items[item] += left.items[item] * right[j].items[k];
          }
        }
      }
    }
  }

  /// The instruction's rows, columns and depths are renumbered so that its operands are Packs.
  template <unsigned ALeading>
  __device__ void add_by_matrix_units(const T* a, const T* b) {
    const unsigned depth = lane_index() % 4 * 2;
    const unsigned group = lane_index() / 4;
    Pack<T> right[own_columns / 2];
#pragma unroll
    for (unsigned j = 0; j < own_columns / 2; ++j) {
      right[j] = Pack<T>::at(b + (j * 8 + group % 2 * 4 + group / 2) * b_leading + depth);
    }
#pragma unroll
    for (unsigned i = 0; i < packs; ++i) {
      const Pack<T> even = Pack<T>::at(a + depth * ALeading + row_of(i));
      const Pack<T> odd = Pack<T>::at(a + (depth + 1) * ALeading + row_of(i));
#pragma unroll
      for (unsigned j = 0; j < own_columns / 2; ++j) {
        T* first = sums_[i][2 * j].items;
        T* second = sums_[i][2 * j + 1].items;
        asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64"
            "  {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : "+d"(first[0]), "+d"(second[0]), "+d"(first[1]), "+d"(second[1])
            : "d"(even.items[0]), "d"(even.items[1]), "d"(odd.items[0]), "d"(odd.items[1]),
              "d"(right[j].items[0]), "d"(right[j].items[1]));
      }
    }
  }

  Pack<T> sums_[packs][own_columns];
};

}  // namespace peakline::detail::lu_kernels

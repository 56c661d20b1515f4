#pragma once

#include <iterator>
#include <type_traits>

#include "kernels/lu/cuda/view.cuh"

namespace peakline::detail::lu_kernels {

/// A column's length in shared memory. The padding spreads a warp's reads over the banks.
template <class T>
[[nodiscard]] constexpr unsigned padded(unsigned rows) {
  return rows + Pack<T>::size;
}

/// The part of a matrix in global memory from some corner on.
template <class T>
struct Tile {
  T* corner;
  std::size_t leading;
  unsigned rows;
  unsigned columns;
  bool is_aligned;
};

/// A warp's tile of C - AB, in registers. Its lanes stand in 8 rows and 4 columns, and each has a
/// Pack of every 8 in every fourth column. That suits the matrix units and plain multiply-adds
/// alike.
template <class T, unsigned Rows, unsigned Columns>
class WarpProduct {
  static constexpr unsigned pack_size = Pack<T>::size;
  static constexpr unsigned packs = Rows / (8 * pack_size);
  static constexpr unsigned own_columns = Columns / 4;
#if __CUDA_ARCH__ >= 900
  static constexpr bool by_matrix_units = std::is_same_v<T, double>;
#else
  static constexpr bool by_matrix_units = false;
#endif

 public:
  // C is whole and aligned in shared memory.

  __device__ void load(const T* c, unsigned leading) {
    for_each_pack([&](Pack<T>& pack, unsigned row, unsigned column) {
      pack = Pack<T>::at(c + column * leading + row);
    });
  }

  __device__ void store(T* c, unsigned leading) {
    for_each_pack([&](const Pack<T>& pack, unsigned row, unsigned column) {
      Pack<T>::at(c + column * leading + row) = pack;
    });
  }

  // C is in global memory, where it may be neither.

  __device__ void load(const Tile<T>& c) {
    for_each_of(
        c, [](Pack<T>& pack, const T* from) { pack = Pack<T>::at(from); },
        [](T& item, const T* from) { item = *from; });
  }

  __device__ void store(const Tile<T>& c) {
    for_each_of(
        c, [](const Pack<T>& pack, T* to) { Pack<T>::at(to) = pack; },
        [](T item, T* to) { *to = item; });
  }

  // C is whole and aligned in global memory, and should not push the factors out of L2.

  __device__ void load_once(const Tile<T>& c) {
    for_each_pack([&](Pack<T>& pack, unsigned row, unsigned column) {
      const uint4 bits =
          __ldcs(reinterpret_cast<const uint4*>(c.corner + column * c.leading + row));
      memcpy(&pack, &bits, sizeof bits);
    });
  }

  __device__ void store_once(const Tile<T>& c) {
    for_each_pack([&](const Pack<T>& pack, unsigned row, unsigned column) {
      uint4 bits;
      memcpy(&bits, &pack, sizeof bits);
      asm volatile(
          "st.global.cs.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(c.corner + column * c.leading + row),
          "r"(bits.x), "r"(bits.y), "r"(bits.z), "r"(bits.w)
          : "memory");
    });
  }

  /// A lane's share of A and B for one step in depth.
  struct Factors {
    static constexpr unsigned depth = by_matrix_units ? 8 : pack_size;

    Pack<T> left[pack_size][packs];
    Pack<T> right[by_matrix_units ? own_columns / 2 : own_columns];
  };

  /// `a` has `Rows` rows and `b` has `Columns` columns, both in shared memory. The matrix units'
  /// rows, columns and depths are renumbered so that their operands are Packs.
  [[nodiscard]] __device__ static Factors read(const T* a, unsigned a_leading, const T* b,
                                               unsigned b_leading) {
    const unsigned depth = by_matrix_units ? lane_index() % 4 * 2 : 0;
    const unsigned group = lane_index() / 4;
    Factors factors;
#pragma unroll
    for (unsigned j = 0; j < std::size(factors.right); ++j) {
      const unsigned column = by_matrix_units ? j * 8 + group % 2 * 4 + group / 2 : column_of(j);
      factors.right[j] = Pack<T>::at(b + column * b_leading + depth);
    }
#pragma unroll
    for (unsigned i = 0; i < packs; ++i) {
#pragma unroll
      for (unsigned k = 0; k < pack_size; ++k) {
        factors.left[k][i] = Pack<T>::at(a + (depth + k) * a_leading + row_of(i));
      }
    }
    return factors;
  }

  __device__ void subtract(const Factors& factors) {
    if constexpr (by_matrix_units) {
      subtract_by_matrix_units(factors);
    } else {
      subtract_by_lanes(factors);
    }
  }

  template <unsigned Depth>
  __device__ void subtract(const T* a, unsigned a_leading, const T* b, unsigned b_leading) {
#pragma unroll
    for (unsigned k = 0; k < Depth; k += Factors::depth) {
      subtract(read(a + k * a_leading, a_leading, b + k, b_leading));
    }
  }

 private:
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

  /// Calls `whole(pack, address)` for the lane's Packs, or where they cannot move as such,
  /// `single(item, address)` for the items that the matrix has.
  template <class Whole, class Single>
  __device__ void for_each_of(const Tile<T>& c, Whole whole, Single single) {
    if (c.is_aligned && c.rows >= Rows && c.columns >= Columns) {
      for_each_pack([&](Pack<T>& pack, unsigned row, unsigned column) {
        whole(pack, c.corner + column * c.leading + row);
      });
      return;
    }
    for_each_pack([&](Pack<T>& pack, unsigned row, unsigned column) {
#pragma unroll
      for (unsigned i = 0; i < pack_size; ++i) {
        if (row + i < c.rows && column < c.columns) {
          single(pack.items[i], c.corner + column * c.leading + row + i);
        }
      }
    });
  }

  __device__ static unsigned row_of(unsigned pack) {
    return (pack * 8 + lane_index() / 4) * pack_size;
  }
  __device__ static unsigned column_of(unsigned own) { return own * 4 + lane_index() % 4; }

  __device__ void subtract_by_lanes(const Factors& factors) {
#pragma unroll
    for (unsigned k = 0; k < pack_size; ++k) {
#pragma unroll
      for (unsigned i = 0; i < packs; ++i) {
#pragma unroll
        for (unsigned j = 0; j < own_columns; ++j) {
#pragma unroll
          for (unsigned item = 0; item < pack_size; ++item) {
            sums_[i][j].items[item] -= factors.left[k][i].items[item] * factors.right[j].items[k];
          }
        }
      }
    }
  }

  __device__ void subtract_by_matrix_units(const Factors& factors) {
#pragma unroll
    for (unsigned i = 0; i < packs; ++i) {
      const Pack<T>& even = factors.left[0][i];
      const Pack<T>& odd = factors.left[1][i];
#pragma unroll
      for (unsigned j = 0; j < own_columns / 2; ++j) {
        T* first = sums_[i][2 * j].items;
        T* second = sums_[i][2 * j + 1].items;
        asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64"
            "  {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : "+d"(first[0]), "+d"(second[0]), "+d"(first[1]), "+d"(second[1])
            : "d"(even.items[0]), "d"(even.items[1]), "d"(odd.items[0]), "d"(odd.items[1]),
              "d"(-factors.right[j].items[0]), "d"(-factors.right[j].items[1]));
      }
    }
  }

  Pack<T> sums_[packs][own_columns];
};

}  // namespace peakline::detail::lu_kernels

#pragma once

// What a band of rows needs once its panel is factored: its swaps, and a triangular solve.

#include <cstdint>

#include "kernels/lu/cuda/groups.hpp"
#include "kernels/lu/cuda/slab_copy.cuh"
#include "kernels/lu/cuda/warp_product.cuh"
#include "support/arithmetic.hpp"

namespace peakline::detail::lu_kernels {

enum class Triangle : std::uint8_t { unit_lower, upper };

template <class T>
struct Band {
  View<T> target;
  View<const T> factors;
  const std::int32_t* pivots;  ///< null for no swaps
  unsigned n;
  unsigned origin;  ///< its first row
  unsigned height;
  Columns solved;   ///< these are swapped, and then solved with the factors' diagonal block
  Columns swapped;  ///< these are only swapped

  /// For an upper triangle its rows and columns count from the end, which makes it a lower one.
  template <Triangle triangle>
  [[nodiscard]] __device__ unsigned place(unsigned index) const {
    return triangle == Triangle::upper ? height - 1 - index : index;
  }
};

/// The columns that one block takes.
struct BandPart {
  Columns columns;
  bool is_solved;
};

inline constexpr unsigned narrowest_part = 4;

/// A band's columns in parts of one width. The solved ones come first.
class BandParts {
 public:
  constexpr BandParts(Columns solved, Columns swapped, unsigned columns)
      : solved_(solved),
        swapped_(swapped),
        columns_(columns),
        solved_count_((solved.count + columns - 1) / columns),
        count_(solved_count_ + (swapped.count + columns - 1) / columns) {}

  [[nodiscard]] constexpr unsigned columns() const { return columns_; }
  [[nodiscard]] constexpr unsigned solved_count() const { return solved_count_; }
  [[nodiscard]] constexpr unsigned count() const { return count_; }

  [[nodiscard]] constexpr BandPart operator[](unsigned index) const {
    return index < solved_count_
               ? BandPart{solved_.part(index * columns_, columns_), true}
               : BandPart{swapped_.part((index - solved_count_) * columns_, columns_), false};
  }

 private:
  Columns solved_;
  Columns swapped_;
  unsigned columns_;
  unsigned solved_count_;
  unsigned count_;
};

/// 32 by 32 elements in shared memory.
template <class T>
struct alignas(16) Square {
  static constexpr unsigned leading = padded<T>(warp_size);

  T columns[warp_size][leading];

  /// The block starts to copy it from the band's triangle, with zeros beyond the edge.
  template <Triangle triangle>
  __device__ void start(const Band<T>& band, std::size_t matrix, unsigned first_row,
                        unsigned first_column) {
    const auto place = [&](unsigned index) {
      return band.origin + band.template place<triangle>(min(index, band.height - 1));
    };
    const unsigned row = first_row + lane_index();
    const T* from = band.factors.at(matrix, place(row), 0);
#pragma unroll 4
    for (unsigned i = warp_index(); i < warp_size; i += blockDim.x / warp_size) {
      start_copy<1>(&columns[i][lane_index()],
                    from + place(first_column + i) * band.factors.leading,
                    max(row, first_column + i) < band.height ? 1 : 0);
    }
  }
};

/// The band's swaps, which follow one another, as moves that can all happen at once.
template <unsigned MostRows>
struct alignas(16) Moves {
  unsigned partners[MostRows];    ///< the row that each of the band's is swapped with
  unsigned sources[2][MostRows];  ///< the rows that end in the band's rows, and in their partners

  /// Whether that row of the band has its partner outside.
  template <class T>
  [[nodiscard]] __device__ bool displaces(const Band<T>& band, unsigned row) const {
    return partners[row] - band.origin >= band.height;
  }

  /// The whole block calls it.
  template <class T>
  __device__ void work_out(const Band<T>& band, std::size_t matrix) {
    for (unsigned i = threadIdx.x; i < band.height; i += blockDim.x) {
      const unsigned row = band.origin + i;
      const unsigned partner = band.pivots == nullptr
                                   ? row
                                   : static_cast<unsigned>(band.pivots[matrix * band.n + row]) - 1;
      partners[i] = partner < band.n ? partner : row;
    }
    __syncthreads();
    for (unsigned i = threadIdx.x; i < band.height; i += blockDim.x) {
      unsigned rows[2] = {band.origin + i, partners[i]};
#pragma unroll 8
      for (unsigned step = band.pivots == nullptr ? 0 : band.height; step-- > 0;) {
        const unsigned one = band.origin + step;
        const unsigned other = partners[step];
#pragma unroll
        for (unsigned& row : rows) {
          const unsigned unless_one = row == other ? one : row;
          row = row == one ? other : unless_one;
        }
      }
      sources[0][i] = rows[0];
      sources[1][i] = rows[1];
    }
    __syncthreads();
  }
};

}  // namespace peakline::detail::lu_kernels

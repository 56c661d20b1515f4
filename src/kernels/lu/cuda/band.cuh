#pragma once

// What a band of rows needs once its panel is factored: its swaps, and a triangular solve.

#include <algorithm>
#include <cstdint>

#include "kernels/lu/cuda/view.cuh"

namespace peakline::detail::lu_kernels {

enum class Triangle : std::uint8_t { unit_lower, upper };

struct Columns {
  unsigned first = 0;
  unsigned count = 0;

  [[nodiscard]] unsigned end() const { return first + count; }

  /// Up to `most` of them, after the first `skipped`.
  [[nodiscard]] Columns part(unsigned skipped, unsigned most) const {
    skipped = std::min(skipped, count);
    return {first + skipped, std::min(most, count - skipped)};
  }
};

inline constexpr unsigned most_band_warps = 8;
inline constexpr unsigned columns_a_warp = 4;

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
};

/// The band's swaps, which follow one another, as moves that can all happen at once.
template <unsigned MostRows>
struct Moves {
  unsigned partners[MostRows];    ///< the row that each of the band's is swapped with
  unsigned sources[2][MostRows];  ///< the rows that end in the band's rows, and in their partners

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

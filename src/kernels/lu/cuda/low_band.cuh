#pragma once

#include "kernels/lu/cuda/band.cuh"

namespace peakline::detail::lu_kernels {

/// A band of up to 32 rows. A warp keeps a few columns in registers, a row to each lane.
template <class T, Triangle triangle = Triangle::unit_lower>
class LowBand {
 public:
  static constexpr unsigned columns_a_warp = 4;

  [[nodiscard]] static constexpr std::size_t shared_bytes(unsigned /*height*/,
                                                          unsigned /*columns*/) {
    return sizeof(LowBand);
  }

  /// The whole block calls it first.
  __device__ void prepare(const Band<T>& band, std::size_t matrix) {
    square_.template start<triangle>(band, matrix, 0, 0);
    end_slab();
    moves_.work_out(band, matrix);
    await_slab<0>();
  }

  __device__ void take(const Band<T>& band, std::size_t matrix, BandPart part) const {
    // The shuffle tells the compiler that the lanes agree.
    const unsigned warp = cu::shuffle(warp_index(), 0);
    const Columns own = part.columns.part(warp * columns_a_warp, columns_a_warp);
    if (own.count == 0) {
      return;
    }
    const bool has_row = lane_index() < band.height;
    const unsigned count = has_row ? own.count : 0;
    const unsigned row = has_row ? band.template place<triangle>(lane_index()) : 0;
    const bool displaces = moves_.displaces(band, row);
    T* const first = band.target.at(matrix, 0, own.first);
    const std::size_t leading = band.target.leading;

    T values[columns_a_warp];
    T displaced[columns_a_warp];
#pragma unroll
    for (unsigned i = 0; i < columns_a_warp; ++i) {
      values[i] = i < count ? first[i * leading + moves_.sources[0][row]] : 0;
      displaced[i] = i < count && displaces ? first[i * leading + moves_.sources[1][row]] : 0;
    }
    __syncwarp();
#pragma unroll
    for (unsigned i = 0; i < columns_a_warp; ++i) {
      if (i < count && displaces) {
        first[i * leading + moves_.partners[row]] = displaced[i];
      }
    }
    if (part.is_solved) {
      substitute(values, band.height);
    }
#pragma unroll
    for (unsigned i = 0; i < columns_a_warp; ++i) {
      if (i < count) {
        first[i * leading + band.origin + row] = values[i];
      }
    }
  }

 private:
  /// Takes each unknown, in turn, out of all later rows.
  __device__ void substitute(T (&values)[columns_a_warp], unsigned height) const {
#pragma unroll 8
    for (unsigned step = 0; step < height; ++step) {
      const T factor = square_.columns[step][lane_index()];
      T known[columns_a_warp];
#pragma unroll
      for (unsigned i = 0; i < columns_a_warp; ++i) {
        if (triangle == Triangle::upper && lane_index() == step) {
          values[i] /= factor;
        }
        known[i] = cu::shuffle(values[i], step);
      }
#pragma unroll
      for (unsigned i = 0; i < columns_a_warp; ++i) {
        if (lane_index() > step) {
          values[i] -= factor * known[i];
        }
      }
    }
  }

  Square<T> square_;
  Moves<warp_size> moves_;
};

}  // namespace peakline::detail::lu_kernels

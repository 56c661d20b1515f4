#pragma once

#include "kernels/lu/cuda/band.cuh"
#include "kernels/lu/cuda/slab_copy.cuh"

namespace peakline::detail::lu_kernels {

/// For an upper triangle a band's rows and columns count from the end, which makes it a lower one.
template <Triangle triangle, class T>
__device__ unsigned in_band(const Band<T>& band, unsigned index) {
  return triangle == Triangle::upper ? band.height - 1 - index : index;
}

/// Some columns of the triangle, in shared memory.
template <class T, unsigned Layers>
struct TriangleSlab {
  static constexpr unsigned depth = Layers == 1 ? warp_size : 8;

  T columns[depth][Layers * warp_size];

  /// From column `first`, and from the top of that column's layer down.
  template <Triangle triangle>
  __device__ void start(const Band<T>& band, std::size_t matrix, unsigned first) {
    const unsigned warps = blockDim.x / warp_size;
    for (unsigned i = warp_index(); i < depth && first + i < band.height; i += warps) {
      const T* from =
          band.factors.at(matrix, band.origin, band.origin + in_band<triangle>(band, first + i));
#pragma unroll
      for (unsigned row = lane_index(), layer = 0; layer < Layers; ++layer, row += warp_size) {
        if (layer >= first / warp_size) {
          start_copy<1>(&columns[i][row], from + in_band<triangle>(band, min(row, band.height - 1)),
                        1);
        }
      }
    }
    end_slab();
  }
};

/// A warp's columns of a band, in registers: a lane has a row in each of `Layers` layers of 32.
template <class T, unsigned Layers, Triangle triangle>
class BandColumns {
 public:
  using Slab = TriangleSlab<T, Layers>;

  __device__ BandColumns(const Band<T>& band, std::size_t matrix, Columns columns)
      : band_(band), first_(band.target.at(matrix, 0, columns.first)), count_(columns.count) {}

  /// Takes the rows that belong in the band, and stores the displaced ones.
  __device__ void load(const Moves<Layers * warp_size>& moves) {
    constexpr unsigned at_once = Layers == 1 ? columns_a_warp : 1;  // as registers allow
    const auto is_outside = [&](unsigned row) {
      return moves.partners[row] - band_.origin >= band_.height;
    };
#pragma unroll
    for (unsigned first = 0; first < columns_a_warp; first += at_once) {
      T displaced[Layers][at_once];
      for_each<at_once>(first, [&](unsigned layer, unsigned row, unsigned i, const T* data) {
        values_[layer][first + i] = data[moves.sources[0][row]];
        displaced[layer][i] = is_outside(row) ? data[moves.sources[1][row]] : 0;
      });
      __syncwarp();
      for_each<at_once>(first, [&](unsigned layer, unsigned row, unsigned i, T* data) {
        if (is_outside(row)) {
          data[moves.partners[row]] = displaced[layer][i];
        }
      });
    }
  }

  /// Takes the slab's unknowns, in turn, out of all later rows.
  __device__ void substitute(const Slab& slab, unsigned known_layer, unsigned first_lane) {
    const unsigned steps =
        count_ == 0 ? 0 : min(band_.height - known_layer * warp_size - first_lane, Slab::depth);
#pragma unroll 4
    for (unsigned step = 0; step < steps; ++step) {
      const unsigned lane = first_lane + step;
      const T* factors = slab.columns[step] + lane_index();
      T known[columns_a_warp];
#pragma unroll
      for (unsigned i = 0; i < columns_a_warp; ++i) {
        if (triangle == Triangle::upper && lane_index() == lane) {
          values_[known_layer][i] /= factors[std::size_t{known_layer} * warp_size];
        }
        known[i] = cu::shuffle(values_[known_layer][i], lane);
      }
#pragma unroll
      for (unsigned layer = known_layer; layer < Layers; ++layer) {
        const T factor = factors[std::size_t{layer} * warp_size];
#pragma unroll
        for (unsigned i = 0; i < columns_a_warp; ++i) {
          if (layer > known_layer || lane_index() > lane) {
            values_[layer][i] -= factor * known[i];
          }
        }
      }
    }
  }

  __device__ void store() const {
    for_each<columns_a_warp>(0, [&](unsigned layer, unsigned row, unsigned i, T* data) {
      data[band_.origin + row] = values_[layer][i];
    });
  }

 private:
  /// This lane's items in `Count` columns from `first`.
  template <unsigned Count, class Visit>
  __device__ void for_each(unsigned first, const Visit& visit) const {
#pragma unroll
    for (unsigned layer = 0; layer < Layers; ++layer) {
      const unsigned index = layer * warp_size + lane_index();
#pragma unroll
      for (unsigned i = 0; i < Count; ++i) {
        if (index < band_.height && first + i < count_) {
          visit(layer, in_band<triangle>(band_, index), i,
                first_ + (first + i) * band_.target.leading);
        }
      }
    }
  }

  const Band<T>& band_;
  T* first_;
  unsigned count_;
  T values_[Layers][columns_a_warp] = {};
};

}  // namespace peakline::detail::lu_kernels

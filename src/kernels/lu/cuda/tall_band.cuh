#pragma once

#include "kernels/lu/cuda/band.cuh"
#include "support/arithmetic.hpp"

namespace peakline::detail::lu_kernels {

inline constexpr unsigned tallest_band = 8 * warp_size;

/// A band of several layers of 32 rows. The block's columns follow this in shared memory. Each
/// layer loses the product of those above it, and then a thread solves each of its columns.
template <class T, Triangle triangle = Triangle::unit_lower>
class TallBand {
 public:
  static constexpr unsigned columns_a_warp = 8;

  [[nodiscard]] static constexpr std::size_t shared_bytes(unsigned height, unsigned columns) {
    return sizeof(TallBand) + round_up(columns, columns_a_warp) * leading(height) * sizeof(T);
  }

  __device__ void prepare(const Band<T>& band, std::size_t matrix) {
    moves_.work_out(band, matrix);
  }

  __device__ void take(const Band<T>& band, std::size_t matrix, BandPart part) {
    const auto for_each_column = [&](const auto& visit) {
      for (unsigned i = warp_index(); i < part.columns.count; i += blockDim.x / warp_size) {
        visit(band.target.at(matrix, 0, part.columns.first + i), held(band, i));
      }
    };
    for_each_column([&](const T* column, T* to) {
      for_each_row(band, [&](unsigned, unsigned index, unsigned row) {
        start_copy<1>(to + index, column + moves_.sources[0][row], 1);
      });
    });
    end_slab();
    await_slab<0>();
    for_each_column([&](T* column, const T*) { displace(band, column); });
    if (part.is_solved) {
      solve(band, matrix, part.columns.count);
    }
    __syncthreads();
    for_each_column([&](T* column, const T* from) {
      for_each_row(band, [&](unsigned, unsigned index, unsigned row) {
        column[band.origin + row] = from[index];
      });
    });
  }

 private:
  static constexpr unsigned layers = tallest_band / warp_size;
  static constexpr unsigned stages = 3;

  [[nodiscard]] static constexpr unsigned leading(unsigned height) {
    return padded<T>(static_cast<unsigned>(round_up(height, warp_size)));
  }

  [[nodiscard]] __device__ T* held(const Band<T>& band, unsigned column) {
    return reinterpret_cast<T*>(this + 1) + std::size_t{column} * leading(band.height);
  }

  /// Calls `visit(layer, index, row)` for this lane's rows.
  template <class Visit>
  __device__ static void for_each_row(const Band<T>& band, const Visit& visit) {
#pragma unroll
    for (unsigned layer = 0; layer < layers; ++layer) {
      if (const unsigned index = layer * warp_size + lane_index(); index < band.height) {
        visit(layer, index, band.template place<triangle>(index));
      }
    }
  }

  __device__ void displace(const Band<T>& band, T* column) const {
    T displaced[layers];
    for_each_row(band, [&](unsigned layer, unsigned, unsigned row) {
      displaced[layer] = moves_.displaces(band, row) ? column[moves_.sources[1][row]] : 0;
    });
    __syncwarp();
    for_each_row(band, [&](unsigned layer, unsigned, unsigned row) {
      if (moves_.displaces(band, row)) {
        column[moves_.partners[row]] = displaced[layer];
      }
    });
  }

  __device__ void solve(const Band<T>& band, std::size_t matrix, unsigned columns) {
    unsigned started = 0;
    unsigned next_row = 0;
    unsigned next_column = 0;
    const auto start_square = [&] {
      if (next_row < band.height) {
        squares_[started % stages].template start<triangle>(band, matrix, next_row, next_column);
      }
      end_slab();
      ++started;
      next_column = next_column == next_row ? 0 : next_column + warp_size;
      next_row += next_column == 0 ? warp_size : 0;
    };
    const auto next_square = [&]() -> const Square<T>& {
      await_slab<stages - 2>();
      start_square();
      return squares_[started % stages];
    };
    while (started < stages - 1) {
      start_square();
    }

    const bool multiplies = warp_index() * columns_a_warp < columns;
    T* const own = held(band, warp_index() * columns_a_warp);
    for (unsigned row = 0; row < band.height; row += warp_size) {
      WarpProduct<T, warp_size, columns_a_warp> sums;
      if (multiplies) {
        sums.load(own + row, leading(band.height));
      }
      for (unsigned known = 0; known < row; known += warp_size) {
        if (const Square<T>& square = next_square(); multiplies) {
          sums.template subtract<warp_size>(square.columns[0], Square<T>::leading, own + known,
                                            leading(band.height));
        }
      }
      if (multiplies) {
        sums.store(own + row, leading(band.height));
      }
      if (const Square<T>& square = next_square(); threadIdx.x < columns) {
        substitute(square, held(band, threadIdx.x) + row);
      }
    }
  }

  __device__ static void substitute(const Square<T>& square, T* column) {
    Pack<T> packs[warp_size / Pack<T>::size];
    const auto value = [&](unsigned row) -> T& {
      return packs[row / Pack<T>::size].items[row % Pack<T>::size];
    };
#pragma unroll
    for (unsigned row = 0; row < warp_size; row += Pack<T>::size) {
      packs[row / Pack<T>::size] = Pack<T>::at(column + row);
    }
#pragma unroll
    for (unsigned step = 0; step < warp_size; ++step) {
      if constexpr (triangle == Triangle::upper) {
        value(step) /= square.columns[step][step];
      }
#pragma unroll
      for (unsigned row = step + 1; row < warp_size; ++row) {
        value(row) -= square.columns[step][row] * value(step);
      }
    }
#pragma unroll
    for (unsigned row = 0; row < warp_size; row += Pack<T>::size) {
      Pack<T>::at(column + row) = packs[row / Pack<T>::size];
    }
  }

  Square<T> squares_[stages];
  Moves<tallest_band> moves_;
};

}  // namespace peakline::detail::lu_kernels

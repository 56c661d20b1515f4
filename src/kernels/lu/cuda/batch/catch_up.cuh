#pragma once

// A strip that has just been loaded takes the updates of each earlier stage. Its first layer
// becomes rows of U and leaves, and the other layers lose their product with L and move up.

#include <type_traits>

#include "kernels/lu/cuda/batch/batch.cuh"
#include "kernels/lu/cuda/batch/workspace.cuh"

namespace peakline::detail::lu_kernels {

/// Where a strip lies in global memory.
template <class T>
struct Home {
  [[nodiscard]] __device__ T* at(unsigned row, unsigned column) const {
    return corner + std::size_t{column} * leading + row;
  }

  __device__ void store(unsigned row, const T (&items)[strip_columns]) const {
    T* const to = corner + row;
#pragma unroll
    for (unsigned column = 0; column < strip_columns; ++column) {
      if (column < columns) {
        *across(to, column, leading) = items[column];
      }
    }
  }

  T* corner;
  unsigned leading;
  unsigned columns;
};

/// Step by step, for f32 and for GPUs before sm_90.
template <class T>
struct CatchUpByLanes {
  __device__ static void prepare(LowerStrip<T> /*lower*/, unsigned /*diagonal*/) {}

  __device__ static void take_stage(Strip<T>& values, const Workspace<T>& space, unsigned origin,
                                    const Home<T>& home, T* /*scratch*/) {
    const unsigned layers = space.layers_from(origin);
#pragma unroll 1
    for (unsigned first = 0; first < stage_columns; first += strip_columns) {
      const LowerStrip<T> lower = space.lower(origin + first);
#pragma unroll 4
      for (unsigned step = first; step < first + strip_columns; ++step) {
        const T* const from = lower.at(origin + lane_index(), step - first);
        T multipliers[most_layers];
#pragma unroll
        for (unsigned layer = 0; layer < most_layers; ++layer) {
          const bool is_below = layer == 0 ? lane_index() > step : layer < layers;
          multipliers[layer] = is_below ? from[std::size_t{layer} * warp_size] : 0;
        }
#pragma unroll
        for (unsigned column = 0; column < strip_columns; ++column) {
          const T above = cu::shuffle(values[0][column], step);
#pragma unroll
          for (unsigned layer = 0; layer < most_layers; ++layer) {
            values[layer][column] -= multipliers[layer] * above;
          }
        }
      }
    }
    home.store(origin + lane_index(), values[0]);
#pragma unroll
    for (unsigned layer = 1; layer < most_layers; ++layer) {
#pragma unroll
      for (unsigned column = 0; column < strip_columns; ++column) {
        values[layer - 1][column] = values[layer][column];
      }
    }
  }
};

/// In f64 from sm_90 on. Of each 8 rows of U, a lane has a Pair in column `lane / 4`: that is how a
/// transposed product leaves them, and also how the next product takes them.
class CatchUpByMatrixUnits {
 public:
  /// Replaces the triangle on a strip's diagonal by minus its inverse.
  __device__ static void prepare(LowerStrip<double> lower, unsigned diagonal) {
    unsigned lane = lane_index();   // NOLINT(misc-const-correctness): the assembly writes it
    asm volatile("" : "+r"(lane));  // or the identity would be kept in registers throughout
    double x[strip_columns];
#pragma unroll
    for (unsigned row = 0; row < strip_columns; ++row) {
      x[row] = row == lane ? -1 : 0;
    }
#pragma unroll
    for (unsigned column = 0; column + 1 < strip_columns; ++column) {
      double multipliers[strip_columns];
      read_packs(lower.at(diagonal, column), multipliers, column + 1, strip_columns);
#pragma unroll
      for (unsigned row = column + 1; row < strip_columns; ++row) {
        x[row] -= multipliers[row] * x[column];
      }
    }
    __syncwarp();
    write_packs_if(lane < strip_columns, lower.at(diagonal, lane), x, 0, strip_columns);
  }

  __device__ static void take_stage(Strip<double>& values, const Workspace<double>& space,
                                    unsigned origin, const Home<double>& home, double* scratch) {
    Two* const layer_space = shifted(reinterpret_cast<Two*>(scratch), warp_index() * start_of(4));
    LowerStrip<double> lower[stage_strips];
    LowerStrip<double> whole = space.lower(origin);
#pragma unroll
    for (LowerStrip<double>& own_part : lower) {
      own_part = {whole.at(origin, 2 * member()), whole.leading};
      whole = space.next(whole);
    }
    Two minus_upper[stage_strips];
    solve(values[0], lower, layer_space, minus_upper);
    store(minus_upper, home, origin);
#pragma unroll
    for (unsigned layer = 1; layer < most_layers; ++layer) {
      if (layer > 1 && layer >= space.layers_from(origin)) {
        break;
      }
      multiply(lower, layer * warp_size, minus_upper, layer_space);
#pragma unroll
      for (unsigned column = 0; column < strip_columns; column += 2) {
        const Two product = layer_space[start_of(column / 2) + lane_index()];
        values[layer - 1][column] = values[layer][column] + product.items[0];
        values[layer - 1][column + 1] = values[layer][column + 1] + product.items[1];
      }
    }
  }

 private:
  using Two = Pair<double>;

  __device__ static unsigned quad() { return lane_index() / 4; }
  __device__ static unsigned member() { return lane_index() % 4; }

  /// Without the f64 units, which the products keep busy.
  __device__ static double negated(double value) {
    return __hiloint2double(__double2hiint(value) ^ INT_MIN, __double2loint(value));
  }

  /// A layer changes hands in shared memory, by pairs of columns, with gaps that spread the banks.
  __device__ static constexpr unsigned start_of(unsigned pair) {
    return pair * (warp_size + 1) + pair / 2 * 2;
  }

  /// Adds the product of the 8 rows of `lower` from `row` with `factor`.
  __device__ static void add_product(Two& sum, LowerStrip<double> lower, unsigned row, Two factor) {
#pragma unroll
    for (unsigned i = 0; i < 2; ++i) {
      asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
          : "+d"(sum.items[0]), "+d"(sum.items[1])
          : "d"(factor.items[i]), "d"(*lower.at(row + quad(), i)));
    }
  }

  __device__ static void solve(const double (&row)[strip_columns],
                               const LowerStrip<double> (&lower)[stage_strips], Two* layer_space,
                               Two (&minus_upper)[stage_strips]) {
    __syncwarp();
#pragma unroll
    for (unsigned column = 0; column < strip_columns; column += 2) {
      layer_space[start_of(column / 2) + lane_index()] = {{row[column], row[column + 1]}};
    }
    __syncwarp();
    Two rest[stage_strips];
#pragma unroll
    for (unsigned strip = 0; strip < stage_strips; ++strip) {
      const Two* const from =
          shifted(layer_space, start_of(quad() / 2) + strip * strip_columns + 2 * member());
      rest[strip] = {{from[0].items[quad() % 2], from[1].items[quad() % 2]}};
    }
#pragma unroll
    for (unsigned strip = 0; strip < stage_strips; ++strip) {
      minus_upper[strip] = {};
      add_product(minus_upper[strip], lower[strip], strip * strip_columns, rest[strip]);
#pragma unroll
      for (unsigned later = strip + 1; later < stage_strips; ++later) {
        add_product(rest[later], lower[strip], later * strip_columns, minus_upper[strip]);
      }
    }
  }

  __device__ static void store(const Two (&minus_upper)[stage_strips], const Home<double>& home,
                               unsigned origin) {
    double* to = home.at(origin + 2 * member(), quad());
    const bool is_aligned = reinterpret_cast<std::uintptr_t>(to) % sizeof(Two) == 0;
#pragma unroll
    for (const Two& pair : minus_upper) {
      const double2 upper{negated(pair.items[0]), negated(pair.items[1])};
      if (quad() < home.columns && is_aligned) {
        // The compiler would merge a plain store with the narrow ones.
        asm volatile("st.global.v2.f64 [%0], {%1, %2};" ::"l"(to), "d"(upper.x), "d"(upper.y)
                     : "memory");
      }
      if (quad() < home.columns && !is_aligned) {
        to[0] = upper.x;
        to[1] = upper.y;
      }
      to += strip_columns;
    }
  }

  /// The instruction's rows and depths are renumbered, so that it reads L by Pairs.
  __device__ static void multiply(const LowerStrip<double> (&lower)[stage_strips],
                                  unsigned first_row, const Two (&factors)[stage_strips],
                                  Two* layer_space) {
    __syncwarp();
#pragma unroll 1
    for (unsigned tile = 0; tile < 2; ++tile) {
      const unsigned row = tile * warp_size / 2 + 2 * quad();
      Two sums[2] = {};  // NOLINT(misc-const-correctness): the assembly writes it
#pragma unroll
      for (unsigned strip = 0; strip < stage_strips; ++strip) {
        const Pack<double> left = Pack<double>::at(lower[strip].at(first_row + row, 0));
        const Pack<double> right = Pack<double>::at(lower[strip].at(first_row + row, 1));
        asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64"
            "  {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : "+d"(sums[0].items[0]), "+d"(sums[0].items[1]), "+d"(sums[1].items[0]),
              "+d"(sums[1].items[1])
            : "d"(left.items[0]), "d"(left.items[1]), "d"(right.items[0]), "d"(right.items[1]),
              "d"(factors[strip].items[0]), "d"(factors[strip].items[1]));
      }
      layer_space[start_of(member()) + row] = sums[0];
      layer_space[start_of(member()) + row + 1] = sums[1];
    }
    __syncwarp();
  }
};

#if __CUDA_ARCH__ >= 900
template <class T>
using CatchUp =
    std::conditional_t<std::is_same_v<T, double>, CatchUpByMatrixUnits, CatchUpByLanes<T>>;
#else
template <class T>
using CatchUp = CatchUpByLanes<T>;
#endif

}  // namespace peakline::detail::lu_kernels

#pragma once

// A block factors a matrix of 33 to 128 rows, left-looking, and reads and writes each element once.

#include "kernels/lu/cuda/batch/catch_up.cuh"
#include "kernels/lu/cuda/batch/relay.cuh"

namespace peakline::detail::lu_kernels {

/// A warp owns the same strip of each stage: it alone loads, swaps and stores it.
template <class T>
class BlockLu {
 public:
  static constexpr unsigned threads = stage_strips * warp_size;
  static constexpr unsigned blocks_at_once = sizeof(T) == 8 ? 3 : 4;

  __device__ explicit BlockLu(const Batch<T>& batch) : batch_(batch), space_(batch.n) {}

  __device__ void run() {
    BlockNotes<T>& notes = space_.notes();
    notes.sources[threadIdx.x] = min(threadIdx.x, batch_.n - 1);
    if (threadIdx.x == 0) {
      notes.info = 0;
    }
    __syncthreads();
#pragma unroll 1
    for (unsigned origin = 0;; origin += stage_columns) {
      // A stage's values arrive while the one before is put away.
      if (has_strip(origin)) {
        load(origin);
      }
      if (origin != 0) {
        put_away(origin - stage_columns);
      }
      if (origin >= batch_.n) {
        break;
      }
      __syncthreads();
      catch_up(origin);
      __syncthreads();
      factor(Stage<T>(origin, batch_.n));
    }
    store_lower();
    if (threadIdx.x < batch_.n) {
      const unsigned origin = threadIdx.x / stage_columns * stage_columns;
      batch_.pivots[std::size_t{blockIdx.x} * batch_.n + threadIdx.x] =
          static_cast<int>(origin + notes.partners[threadIdx.x] + 1);
    }
    if (threadIdx.x == 0) {
      batch_.info[blockIdx.x] = static_cast<int>(notes.info);
    }
  }

 private:
  __device__ static unsigned row(unsigned layer) { return layer * warp_size + lane_index(); }

  [[nodiscard]] __device__ unsigned own_column(unsigned origin) const {
    return origin + warp_ * strip_columns;
  }
  [[nodiscard]] __device__ bool has_strip(unsigned origin) const {
    return own_column(origin) < batch_.n;
  }
  [[nodiscard]] __device__ Home<T> home(unsigned origin) const {
    const auto leading = static_cast<unsigned>(batch_.view.leading);
    return {across(batch_.view.at(blockIdx.x, 0, 0), own_column(origin), leading), leading,
            batch_.n - own_column(origin)};
  }

  /// Where the swaps of the stage at `origin` have sent one of its rows.
  [[nodiscard]] __device__ unsigned destination(unsigned origin, unsigned layer) const {
    return origin + space_.notes().standings[row(layer)].position();
  }

  /// Makes the swaps so far as it loads. Rows and columns past the last repeat it, to no effect.
  __device__ void load(unsigned origin) {
    const Home<T> from = home(origin);
    unsigned sources[most_layers];
#pragma unroll
    for (unsigned layer = 0; layer < most_layers; ++layer) {
      sources[layer] = space_.notes().sources[row(layer)];
    }
#pragma unroll
    for (unsigned column = 0; column < strip_columns; ++column) {
      const T* const start = across(from.corner, min(column, from.columns - 1), from.leading);
#pragma unroll
      for (unsigned layer = 0; layer < most_layers; ++layer) {
        values_[layer][column] = *across(start, 1, sources[layer]);
      }
    }
  }

  /// One warp brings a stage to L2. After the last comes the first of a block that is yet to start.
  __device__ void prefetch(unsigned origin) const {
    const bool is_later = origin >= batch_.n;
    const std::size_t matrix = std::size_t{blockIdx.x} + (is_later ? batch_.ahead : 0);
    const unsigned column = (is_later ? 0 : origin) + lane_index();
    if (matrix < batch_.count && column < batch_.n) {
      const T* const start = batch_.view.at(matrix, 0, column);
#pragma unroll 1
      for (unsigned row = 0; row < batch_.n; row += 128 / sizeof(T)) {
        cu::prefetch_line(start + row);
      }
    }
  }

  __device__ void catch_up(unsigned origin) {
    if (!has_strip(origin)) {
      return;
    }
#pragma unroll 1
    for (unsigned earlier = 0; earlier < origin; earlier += stage_columns) {
      CatchUp<T>::take_stage(values_, space_, earlier, home(origin), space_.scratch(origin));
    }
  }

  /// Ends with the stage in L, apart from the rows in `top_`.
  __device__ void factor(const Stage<T>& stage) {
    const unsigned layers = space_.layers_from(stage.origin);
    if (has_strip(stage.origin)) {
      if (layers == 1) {
        Relay<T, 1>(stage, warp_, values_).run();
      } else if (layers == 2) {
        Relay<T, 2>(stage, warp_, values_).run();
      } else if (layers == 3) {
        Relay<T, 3>(stage, warp_, values_).run();
      } else {
        Relay<T, most_layers>(stage, warp_, values_).run();
      }
    }
    if (warp_ == 1) {  // it has nothing else to do, and L2 would not keep the lines much longer
      prefetch(stage.origin + stage_columns);
    }
    if (warp_ + 1 == stage_strips && layers > 1) {
      swap_sources(stage.origin);
    }
    __syncwarp();
    read_packs(stage.top(warp_, min(lane_index(), own_column(0) + strip_columns - 1)), top_, 0,
               strip_columns);
    __syncthreads();
    if (has_strip(stage.origin)) {
      scatter(stage.origin);
    }
  }

  __device__ void swap_sources(unsigned origin) const {
    std::uint8_t* const sources = space_.notes().sources;
    std::uint8_t moved[most_layers];
#pragma unroll
    for (unsigned layer = 0; layer < most_layers; ++layer) {
      moved[layer] = sources[(origin + row(layer)) % most_block_rows];
    }
    __syncwarp();
#pragma unroll
    for (unsigned layer = 0; layer < most_layers; ++layer) {
      if (layer < space_.layers_from(origin)) {
        sources[destination(origin, layer)] = moved[layer];
      }
    }
  }

  /// Puts the strip's rows in their places in L.
  __device__ void scatter(unsigned origin) const {
    const LowerStrip<T> lower = space_.lower(own_column(origin));
    unsigned places[most_layers];
#pragma unroll
    for (unsigned layer = 0; layer < most_layers; ++layer) {
      places[layer] = destination(origin, layer);
    }
#pragma unroll
    for (unsigned layer = 0; layer < most_layers; ++layer) {
      const bool is_lower =
          layer < space_.layers_from(origin) && places[layer] >= own_column(origin);
#pragma unroll
      for (unsigned column = 0; column < strip_columns; ++column) {
        store_if(is_lower, lower.at(places[layer], column), values_[layer][column]);
      }
    }
    __syncwarp();
  }

  __device__ void put_away(unsigned origin) {
    if (has_strip(origin)) {
      store_top(origin);
    }
    if (origin + stage_columns < batch_.n) {
      CatchUp<T>::prepare(space_.lower(own_column(origin)), own_column(origin));
      if (space_.layers_from(origin) == 2) {
        swap_lower<2>(origin);
      } else if (origin != 0) {
        swap_lower<3>(origin);
      }
    }
  }

  /// Stores the stage's first layer, which has both L and U.
  __device__ void store_top(unsigned origin) {
    const unsigned own_row = origin + lane_index();
    const LowerStrip<T> lower = space_.lower(own_column(origin));
#pragma unroll
    for (unsigned column = 0; column < strip_columns; ++column) {
      if (own_row > own_column(origin) + column) {
        top_[column] = *lower.at(own_row, column);
      }
    }
    if (own_row < batch_.n) {
      home(origin).store(own_row, top_);
    }
  }

  /// Gives the earlier stages the swaps of the one at `origin`.
  template <unsigned Layers>
  __device__ void swap_lower(unsigned origin) const {
    unsigned places[Layers];
#pragma unroll
    for (unsigned layer = 0; layer < Layers; ++layer) {
      places[layer] = destination(origin, layer);
    }
#pragma unroll 1
    for (unsigned earlier = 0; earlier < origin; earlier += stage_columns) {
      const LowerStrip<T> lower = space_.lower(own_column(earlier));
      T items[Layers][strip_columns];
#pragma unroll
      for (unsigned column = 0; column < strip_columns; ++column) {
#pragma unroll
        for (unsigned layer = 0; layer < Layers; ++layer) {
          items[layer][column] = lower.at(origin + lane_index(), column)[layer * warp_size];
        }
      }
      __syncwarp();
#pragma unroll
      for (unsigned column = 0; column < strip_columns; ++column) {
#pragma unroll
        for (unsigned layer = 0; layer < Layers; ++layer) {
          *lower.at(places[layer], column) = items[layer][column];
        }
      }
    }
    __syncwarp();
  }

  /// Stores what lies below each stage's first layer, and makes the last stage's swaps as it does.
  __device__ void store_lower() const {
    const unsigned last = (batch_.n - 1) / stage_columns * stage_columns;
    const unsigned last_place = destination(last, 0);
#pragma unroll 1
    for (unsigned origin = 0; origin < last; origin += stage_columns) {
      const LowerStrip<T> lower = space_.lower(own_column(origin));
      Home<T> to = home(origin);
      to.columns = strip_columns;
#pragma unroll 1
      for (unsigned own_row = origin + row(1); own_row < batch_.n; own_row += warp_size) {
        T items[strip_columns];
#pragma unroll
        for (unsigned column = 0; column < strip_columns; ++column) {
          items[column] = *lower.at(own_row, column);
        }
        to.store(own_row < last ? own_row : last_place, items);
      }
    }
  }

  const Batch<T>& batch_;
  Workspace<T> space_;
  unsigned warp_ = uniform_warp_index();
  Strip<T> values_;
  T top_[strip_columns];  ///< the strip's part of a pivot's row, once the scratch is gone
};

template <class T>
__global__ void __launch_bounds__(BlockLu<T>::threads, BlockLu<T>::blocks_at_once)
    factor_in_block(const __grid_constant__ Batch<T> batch) {
  BlockLu<T>(batch).run();
}

}  // namespace peakline::detail::lu_kernels

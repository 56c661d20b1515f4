#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstring>
#include <peakline/cuda/vector.cuh>
#include <peakline/cuda/warp.cuh>
#include <type_traits>

namespace peakline::cu {

/// One thread's part of a tile that `Threads` threads hold: a block, or with 32 each warp.
///
/// A warp owns a contiguous run of the tile, as `Rows` rows of 32 vectors, so every access is
/// coalesced with no trip through shared memory. An element's place does not depend on the array's
/// alignment, so neither does a float result. `data` and `count` are the whole array's, and `tile`
/// is less than `tiles_in(count)`.
template <class T, unsigned Threads, unsigned Rows, unsigned Width = vector_width<T>>
struct Tile {
  static_assert(Threads % warp_size == 0);
  using Row = Vector<T, Width>;
  static constexpr unsigned warps = Threads / warp_size;
  static constexpr unsigned size = Threads * Rows * Width;

  Row rows[Rows];

  __host__ __device__ static constexpr std::size_t tiles_in(std::size_t count) {
    return (count + size - 1) / size;
  }

  /// How many of the array's elements the tile holds.
  __device__ static unsigned length(std::size_t count, std::size_t tile) {
    const std::size_t left = count - tile * size;
    return left < size ? static_cast<unsigned>(left) : size;
  }

  /// Where in the tile this thread's `rows[row]` starts.
  __device__ static unsigned place(unsigned row) {
    return ((warp_index() % warps * Rows + row) * warp_size + lane_index()) * Width;
  }

  /// The whole block asks L2 for a tile.
  __device__ static void prefetch(const T* data, std::size_t count, std::size_t tile) {
    block_prefetch(data + tile * size, length(count, tile) * sizeof(T));
  }

  /// Places past the end of the array get `filler`.
  template <Caching caching = Caching::normal>
  __device__ static Tile load(const T* data, std::size_t count, std::size_t tile, T filler) {
    const T* first = data + tile * size + place(0);
    const int valid = valid_from_first(count, tile);
    const int whole = Row::is_aligned(data) ? valid : 0;
    Packed packed[Rows];
    // All the wide loads are issued before any element is needed.
#pragma unroll
    for (int row = 0; row < height; ++row) {
      packed[row] =
          row * stride + width <= whole
              ? Packed::template load<caching>(reinterpret_cast<const Unit*>(first + row * stride))
              : same_bits<Packed>(Row::load(first, 0, filler));
    }
    if (whole < (height - 1) * stride + width) {
#pragma unroll
      for (int row = 0; row < height; ++row) {
        if (row * stride + width > whole && row * stride < valid) {
          packed[row] =
              same_bits<Packed>(Row::load(first + row * stride, valid - row * stride, filler));
        }
      }
    }
    Tile loaded;
#pragma unroll
    for (unsigned row = 0; row < Rows; ++row) {
      loaded.rows[row] = same_bits<Row>(packed[row]);
    }
    return loaded;
  }

  /// Writes nothing past the end of the array.
  __device__ void store(T* data, std::size_t count, std::size_t tile) const {
#pragma unroll
    for (unsigned row = 0; row < Rows; ++row) {
      store_row(data, count, tile, row, rows[row]);
    }
  }

  /// The same for one row, which then need not wait in registers for the others.
  __device__ static void store_row(T* data, std::size_t count, std::size_t tile, unsigned row,
                                   const Row& values) {
    T* first = data + tile * size + place(0) + row * stride;
    const int valid = valid_from_first(count, tile) - static_cast<int>(row) * stride;
    if (valid >= width && Row::is_aligned(data)) {
      values.store(first);
    } else if (valid > 0) {
      values.store(first, valid);
    }
  }

 private:
  static constexpr int height = Rows;
  static constexpr int width = Width;
  static constexpr int stride = warp_size * Width;

  /// Narrow elements cross `load`'s branches in whole words, or each would take a register.
  using Unit = std::conditional_t<alignof(T) < 4 && sizeof(Row) % 4 == 0, unsigned, T>;
  using Packed = Vector<Unit, sizeof(Row) / sizeof(Unit)>;

  template <class To, class From>
  __device__ static To same_bits(const From& from) {
    To to;
    memcpy(static_cast<void*>(to.items), from.items, sizeof(To));
    return to;
  }

  /// How many elements the tile has from this thread's first on; negative past its end.
  __device__ static int valid_from_first(std::size_t count, std::size_t tile) {
    return static_cast<int>(length(count, tile)) - static_cast<int>(place(0));
  }
};

}  // namespace peakline::cu

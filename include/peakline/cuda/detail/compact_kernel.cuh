#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <peakline/cuda/block.cuh>
#include <peakline/cuda/detail/look_back.cuh>
#include <peakline/cuda/detail/shape.cuh>
#include <peakline/cuda/tile.cuh>
#include <peakline/detail/tuned.hpp>
#include <type_traits>

namespace peakline::detail {

/// For each of a thread's vectors, a bit for each element that is kept.
template <unsigned Rows>
struct Choices {
  unsigned rows[Rows];
};

template <class Predicate>
struct ByPredicate {
  Predicate predicate;

  template <class T, unsigned Threads, unsigned Rows, unsigned Width>
  __device__ Choices<Rows> operator()(const cu::Tile<T, Threads, Rows, Width>& tile,
                                      std::size_t count, std::size_t index) {
    const int valid = static_cast<int>(tile.length(count, index) - tile.place(0));
    Choices<Rows> choices{};
#pragma unroll
    for (unsigned row = 0; row < Rows; ++row) {
#pragma unroll
      for (unsigned i = 0; i < Width; ++i) {
        const auto place = static_cast<int>(row * cu::warp_size * Width + i);
        if (place < valid && predicate(tile.rows[row].items[i])) {
          choices.rows[row] |= 1U << i;
        }
      }
    }
    return choices;
  }
};

struct ByFlags {
  const std::uint8_t* flags;

  template <class T, unsigned Threads, unsigned Rows, unsigned Width>
  __device__ Choices<Rows> operator()(const cu::Tile<T, Threads, Rows, Width>& /*tile*/,
                                      std::size_t count, std::size_t index) const {
    const auto tile = cu::Tile<std::uint8_t, Threads, Rows, Width>::load(flags, count, index, 0);
    Choices<Rows> choices{};
#pragma unroll
    for (unsigned row = 0; row < Rows; ++row) {
#pragma unroll
      for (unsigned i = 0; i < Width; ++i) {
        choices.rows[row] |= tile.rows[row].items[i] != 0 ? 1U << i : 0U;
      }
    }
    return choices;
  }
};

/// The elements that one warp keeps, side by side in shared memory.
template <class T, unsigned Rows>
class KeptElements {
  static constexpr unsigned width = cu::vector_width<T>;

 public:
  /// Returns how many there are. Several rows' counts share a word, and so a warp scan.
  __device__ unsigned gather(const cu::Vector<T> (&rows)[Rows], const Choices<Rows>& choices) {
    constexpr unsigned bits = width * cu::warp_size < 256 ? 8 : 16;
    constexpr unsigned rows_a_word = 32 / bits < Rows ? 32 / bits : Rows;
    const auto field = [](unsigned word, unsigned i) {
      return word >> i * bits & (1U << bits) - 1;
    };
    unsigned kept = 0;
#pragma unroll
    for (unsigned first = 0; first < Rows; first += rows_a_word) {
      unsigned counts = 0;
#pragma unroll
      for (unsigned i = 0; i < rows_a_word; ++i) {
        counts += static_cast<unsigned>(__popc(choices.rows[first + i])) << i * bits;
      }
      const auto lanes = cu::warp_scan(counts, cu::Sum<unsigned>{}, 0);
#pragma unroll
      for (unsigned i = 0; i < rows_a_word; ++i) {
        put(kept + field(lanes.exclusive, i), rows[first + i], choices.rows[first + i]);
        kept += field(lanes.total, i);
      }
    }
    return kept;
  }

  /// The first stores are short, so that all the others fill whole lines.
  __device__ void write(T* output, int kept) {
    constexpr int run = sizeof(T) < 4 ? 4 / sizeof(T) : 1;
    constexpr int stride = run * cu::warp_size;
    using Run = cu::Vector<T, run>;
    const auto lead =
        static_cast<int>(reinterpret_cast<std::uintptr_t>(output) / sizeof(T) % stride);
    const bool is_aligned = Run::is_aligned(output - lead);
#pragma unroll 4
    for (int at = static_cast<int>(cu::lane_index()) * run - lead; at < kept; at += stride) {
      if (at >= 0 && at + run <= kept && is_aligned) {
        Run::load(&values_[at], run, values_[at]).store(output + at);
      } else {
#pragma unroll 1
        for (int i = max(at, 0); i < min(at + run, kept); ++i) {
          output[i] = values_[i];
        }
      }
    }
  }

 private:
  __device__ void put(unsigned place, const cu::Vector<T>& vector, unsigned chosen) {
#pragma unroll
    for (unsigned i = 0; i < width; ++i) {
      if ((chosen >> i & 1U) != 0) {
        values_[place++] = vector.items[i];
      }
    }
  }

  SharedArray<T, Rows * cu::warp_size * width> values_;
};

using CountLookBack = LookBack<std::uint64_t, cu::Sum<std::uint64_t>>;

/// One block a tile, one pass over memory. It works in place, since a block learns where to write
/// only after every earlier tile is safe in shared memory.
template <unsigned Threads, unsigned Rows, unsigned BlocksPerSm, class T, class Choose>
__global__ void __launch_bounds__(Threads, blocks_that_fit(Threads, BlocksPerSm))
    compact_tiles(const T* input, T* output, std::size_t count, Choose choose,
                  std::uint64_t* kept_count, Board board) {
  using Input = cu::Tile<T, Threads, Rows>;
  __shared__ CountLookBack look_back;
  __shared__ KeptElements<T, Rows> kept_by_warp[Input::warps];
  __shared__ cu::BlockScan<unsigned, Threads> block;

  look_back.begin(board);
  Input::prefetch(input, count, blockIdx.x);
  __syncthreads();

  const unsigned index = look_back.tile();
  const Input tile = Input::load(input, count, index, zero_bits<T>());
  auto& kept = kept_by_warp[cu::warp_index()];
  const unsigned warp_count = kept.gather(tile.rows, choose(tile, count, index));
  const auto warps = block.scan_warps(warp_count, cu::Sum<unsigned>{}, 0);
  const std::uint64_t earlier = look_back.prefix(board, warps.total, {}, 0);

  kept.write(output + earlier + warps.exclusive, static_cast<int>(warp_count));
  if (index == gridDim.x - 1 && threadIdx.x == 0) {
    *kept_count = earlier + warps.total;
  }
}

template <Shape shape, class T, class Choose>
void launch_compact_in(Stream& stream, Span<const T> input, Choose choose, Span<T> output,
                       Span<std::uint64_t> count) {
  const std::size_t tiles = cu::Tile<T, shape.threads, shape.rows>::tiles_in(input.size());
  Launch launch(stream);
  const Board board(launch, tiles * CountLookBack::words_per_tile);
  compact_tiles<shape.threads, shape.rows, shape.blocks_per_sm>
      <<<static_cast<unsigned>(tiles), shape.threads, 0, launch.handle()>>>(
          input.data(), output.data(), input.size(), choose, count.data(), board);
  cu::check_launch("compact");
}

/// The input is not empty.
template <class T, class Choose>
void launch_compact(Stream& stream, Span<const T> input, Choose choose, Span<T> output,
                    Span<std::uint64_t> count, const Tuned& tuned = {}) {
  // Chosen on an H100 by cold-cache time; other architectures take the same shapes, unmeasured.
  // On 2^28 words 128 x 8 took 566 us, 256 x 8 took 577 and 256 x 2 took 648, but up to 2^20 the
  // last is a microsecond ahead. Narrow types are limited by instructions, and get 32 elements a
  // thread.
  constexpr unsigned large_blocks =
      std::is_same_v<Choose, ByFlags> ? 8 : 10;  // flags take registers
  constexpr Shape small{.threads = 256, .rows = sizeof(T) == 1 ? 1 : 2, .blocks_per_sm = 4};
  constexpr Shape large = sizeof(T) < 3
                              ? Shape{.threads = 256, .rows = 2 * sizeof(T), .blocks_per_sm = 6}
                              : Shape{.threads = 128, .rows = 8, .blocks_per_sm = large_blocks};
  constexpr std::size_t largest_small_input = std::size_t{1} << 20U;
  const unsigned rows = input.size() <= largest_small_input ? small.rows : large.rows;
  if (tuned.pick("rows", rows, {small.rows, large.rows}) == small.rows) {
    launch_compact_in<fitted<T>(small)>(stream, input, choose, output, count);
  } else {
    launch_compact_in<fitted<T>(large)>(stream, input, choose, output, count);
  }
}

}  // namespace peakline::detail

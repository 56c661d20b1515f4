#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <peakline/cuda/block.cuh>
#include <peakline/cuda/detail/look_back.cuh>
#include <peakline/cuda/detail/shape.cuh>
#include <peakline/cuda/tile.cuh>

namespace peakline::detail {

/// For each vector of a warp's rows, the warp's elements before it combined. The vectors' totals
/// are transposed through shared memory, so that one warp scan serves all the rows.
template <class T, unsigned Rows>
class VectorOffsets {
 public:
  __device__ T& of_row(unsigned row) { return at(row * cu::warp_size + cu::lane_index()); }

  /// Turns the vectors' totals into their offsets, and returns the warp's total.
  template <class Op>
  __device__ T scan(Op op, const T& identity) {
    __syncwarp();
    cu::Vector<T, Rows> earlier;
    T total = identity;
#pragma unroll
    for (unsigned i = 0; i < Rows; ++i) {
      earlier.items[i] = total;
      total = op(total, at(cu::lane_index() * Rows + i));
    }
    const cu::Scanned<T> lanes = cu::warp_scan(total, op, identity);
#pragma unroll
    for (unsigned i = 0; i < Rows; ++i) {
      at(cu::lane_index() * Rows + i) = op(lanes.exclusive, earlier.items[i]);
    }
    return lanes.total;
  }

 private:
  static constexpr unsigned size = Rows * cu::warp_size;
  static constexpr unsigned per_bank_row = sizeof(T) <= 16 ? 128 / sizeof(T) : size;

  /// A gap after each 128 bytes keeps both ways of access free of bank conflicts.
  __device__ T& at(unsigned index) { return values_[index + index / per_bank_row]; }

  SharedArray<T, size + size / per_bank_row> values_;
};

template <class T, class In, unsigned Width>
__device__ cu::Vector<T, Width> converted(const cu::Vector<In, Width>& from) {
  cu::Vector<T, Width> to;
#pragma unroll
  for (unsigned i = 0; i < Width; ++i) {
    to.items[i] = static_cast<T>(from.items[i]);
  }
  return to;
}

/// One block a tile, one pass over memory. While a block waits for its ticket it asks L2 for the
/// tile of its own index, which it or a neighbour is about to need.
template <unsigned Threads, unsigned Rows, unsigned BlocksPerSm, class In, class T, class Op>
__global__ void __launch_bounds__(Threads, BlocksPerSm)
    scan_tiles(const In* input, T* output, std::size_t count, bool inclusive, Op op, T identity,
               Board board) {
  using Output = cu::Tile<T, Threads, Rows>;
  using Input = cu::Tile<In, Threads, Rows, Output::Row::size>;
  __shared__ LookBack<T, Op> look_back;
  __shared__ VectorOffsets<T, Rows> vector_offsets[Output::warps];
  __shared__ cu::BlockScan<T, Threads> block;

  look_back.begin(board);
  Input::prefetch(input, count, blockIdx.x);
  __syncthreads();

  const Input tile = Input::load(input, count, look_back.tile(), static_cast<In>(identity));
  auto& offsets = vector_offsets[cu::warp_index()];
#pragma unroll
  for (unsigned row = 0; row < Rows; ++row) {
    offsets.of_row(row) = converted<T>(tile.rows[row]).reduce(op);
  }
  const cu::Scanned<T> warps = block.scan_warps(offsets.scan(op, identity), op, identity);
  const T offset = op(look_back.prefix(board, warps.total, op, identity), warps.exclusive);

  const unsigned index = look_back.tile();
#pragma unroll
  for (unsigned row = 0; row < Rows; ++row) {
    auto values = converted<T>(tile.rows[row]);
    T running = offsets.of_row(row);
#pragma unroll
    for (T& item : values.items) {
      const T before = running;
      running = op(running, item);
      item = op(offset, inclusive ? running : before);
    }
    Output::store_row(output, count, index, row, values);
  }
}

template <Shape shape, class In, class T, class Op>
void launch_scan_in(Stream& stream, Span<const In> input, Span<T> output, bool inclusive, Op op,
                    const T& identity) {
  const std::size_t tiles = cu::Tile<T, shape.threads, shape.rows>::tiles_in(input.size());
  Launch launch(stream);
  const Board board(launch, tiles * LookBack<T, Op>::words_per_tile);
  scan_tiles<shape.threads, shape.rows, shape.blocks_per_sm>
      <<<static_cast<unsigned>(tiles), shape.threads, 0, launch.handle()>>>(
          input.data(), output.data(), input.size(), inclusive, op, identity, board);
  cu::check_launch("scan");
}

/// The input is not empty. Its elements are converted to `T` as they are read.
template <class In, class T, class Op>
void launch_scan(Stream& stream, Span<const In> input, Span<T> output, bool inclusive, Op op,
                 const T& identity) {
  // Chosen on an H100 by cold-cache time; other architectures take the same shapes, unmeasured.
  // On 2^28 integers 128 threads took 731 us and 256 took 738. Folding the earlier tiles in order
  // takes longer, so it wants fewer of them, and smaller ones only to spread a small input.
  constexpr Shape integer{.threads = 128, .rows = 8, .blocks_per_sm = 8};
  constexpr Shape narrow{.threads = 256, .rows = 4, .blocks_per_sm = 4};
  constexpr Shape ordered{.threads = 256, .rows = 8, .blocks_per_sm = 4};
  constexpr Shape small_ordered{.threads = 256, .rows = 2, .blocks_per_sm = 4};
  constexpr std::size_t largest_small_input = std::size_t{512} << 10U;
  if constexpr (sizeof(T) < 4) {
    launch_scan_in<fitted<T>(narrow)>(stream, input, output, inclusive, op, identity);
  } else if constexpr (!LookBack<T, Op>::order_matters) {
    launch_scan_in<fitted<T>(integer)>(stream, input, output, inclusive, op, identity);
  } else if (output.size_bytes() <= largest_small_input) {
    launch_scan_in<fitted<T>(small_ordered)>(stream, input, output, inclusive, op, identity);
  } else {
    launch_scan_in<fitted<T>(ordered)>(stream, input, output, inclusive, op, identity);
  }
}

}  // namespace peakline::detail

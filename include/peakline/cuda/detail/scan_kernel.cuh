#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <peakline/cuda/block.cuh>
#include <peakline/cuda/detail/look_back.cuh>
#include <peakline/cuda/detail/row_scan.cuh>
#include <peakline/cuda/detail/shape.cuh>
#include <peakline/cuda/tile.cuh>

namespace peakline::detail {

template <class T, class In, unsigned Width>
__device__ cu::Vector<T, Width> converted(const cu::Vector<In, Width>& from) {
  cu::Vector<T, Width> to;
#pragma unroll
  for (unsigned i = 0; i < Width; ++i) {
    to.items[i] = static_cast<T>(from.items[i]);  // NOLINT(*-char-misuse): it extends the sign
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
  __shared__ RowScan<T, Rows> vector_offsets[Output::warps];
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
    for (unsigned i = 0; i < Output::Row::size; ++i) {
      const T before = running;
      running = op(running, values.items[i]);
      values.items[i] = op(offset, inclusive ? running : before);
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

// Chosen on an H100 by cold-cache time; other architectures take the same shapes, unmeasured.
// On 2^27 floats 128 threads took 371 us and 256 took 377. Narrow types unpack into registers.
inline constexpr Shape narrow_scan_shape{.threads = 256, .rows = 4, .blocks_per_sm = 4};
inline constexpr Shape wide_scan_shape{.threads = 128, .rows = 8, .blocks_per_sm = 8};

/// The input is not empty. Its elements are converted to `T` as they are read.
template <class In, class T, class Op>
void launch_scan(Stream& stream, Span<const In> input, Span<T> output, bool inclusive, Op op,
                 const T& identity) {
  constexpr Shape shape = fitted<T>(sizeof(T) < 4 ? narrow_scan_shape : wide_scan_shape);
  launch_scan_in<shape>(stream, input, output, inclusive, op, identity);
}

}  // namespace peakline::detail

#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <peakline/cuda/detail/grid_reduce.cuh>
#include <peakline/cuda/detail/shape.cuh>
#include <peakline/cuda/tile.cuh>
#include <peakline/detail/tuned.hpp>

namespace peakline::detail {

/// A reduction's `Fold` is called as `fold(first_index, vector...)` with a vector of each input,
/// and returns their total. This one combines `transform(element...)` in order.
template <class T, class Transform, class Op>
struct FoldEach {
  Transform transform;
  Op op;

  template <unsigned Width, class... In>
  __device__ T operator()(std::size_t /*first*/, const cu::Vector<In, Width>&... vectors) {
    auto total = static_cast<T>(transform(vectors.items[0]...));
#pragma unroll
    for (unsigned i = 1; i < Width; ++i) {
      total = op(total, static_cast<T>(transform(vectors.items[i]...)));
    }
    return total;
  }
};

struct Unchanged {
  template <class T>
  __device__ T operator()(const T& value) const {
    return value;
  }
};

template <class T>
struct WriteTo {
  T* output;
  __device__ void operator()(const T& total) const { *output = total; }
};

/// Calls `use(is_inside, first_index, vector...)` for this thread's vectors of a tile of each
/// input.
template <unsigned Rows, class Use, class First, class... Tiles>
__device__ void for_each_row(std::size_t count, std::size_t index, Use use, const First& first,
                             const Tiles&... others) {
#pragma unroll
  for (unsigned row = 0; row < Rows; ++row) {
    use(First::place(row) < First::length(count, index), index * First::size + First::place(row),
        first.rows[row], others.rows[row]...);
  }
}

template <class... In>
inline constexpr unsigned common_width = std::min({cu::vector_width<In>...});

/// With a commutative operator the blocks take turns at the tiles, and each thread keeps its own
/// total. With any other, each warp takes one run of the input and combines it row by row.
template <unsigned Threads, unsigned Rows, unsigned BlocksPerSm, class T, class Op, class Fold,
          class Finish, class... In>
__global__ void __launch_bounds__(Threads, BlocksPerSm)
    reduce_tiles(std::size_t count, Fold fold, Op op, T identity, Finish finish, Board board,
                 const In*... inputs) {
  constexpr unsigned width = common_width<In...>;
  constexpr unsigned holders = cu::Commutative<Op> ? Threads : cu::warp_size;
  const GridReduce<T, Threads> grid(board);
  const std::size_t in_vectors = count - count % width;
  const std::size_t tiles = cu::Tile<char, holders, Rows, width>::tiles_in(in_vectors);

  T total = identity;
  const auto for_tile = [&](std::size_t index, auto use) {
    for_each_row<Rows>(in_vectors, index, use,
                       cu::Tile<In, holders, Rows, width>::template load<cu::Caching::streaming>(
                           inputs, in_vectors, index, zero_bits<In>())...);
  };
  if constexpr (cu::Commutative<Op>) {
    for (std::size_t index = blockIdx.x; index < tiles; index += gridDim.x) {
      for_tile(index, [&](bool is_inside, std::size_t first, const auto&... vectors) {
        total = op(total, is_inside ? fold(first, vectors...) : identity);
      });
    }
  } else {
    constexpr std::size_t warps = Threads / cu::warp_size;
    const std::size_t share = (tiles + gridDim.x * warps - 1) / (gridDim.x * warps);
    const std::size_t start = (blockIdx.x * warps + cu::warp_index()) * share;
    for (std::size_t index = start; index < start + share && index < tiles; ++index) {
      for_tile(index, [&](bool is_inside, std::size_t first, const auto&... vectors) {
        total = op(total, cu::warp_reduce(is_inside ? fold(first, vectors...) : identity, op));
      });
    }
    total = cu::lane_index() == 0 ? total : identity;
  }

  // The last threads of the grid take the elements that fill no vector.
  const unsigned from_end = Threads - threadIdx.x;
  if (blockIdx.x == gridDim.x - 1 && from_end <= count % width) {
    const std::size_t index = count - from_end;
    total = op(total, fold(index, cu::Vector<In, 1>::load(inputs + index, 1, zero_bits<In>())...));
  }
  grid.reduce(total, op, identity, [&](const T& result) {
    if (threadIdx.x == 0) {
      finish(result);
    }
  });
}

/// The inputs are of one size, which may be 0. One thread calls `finish(total)`.
template <class T, class Op, class Fold, class Finish, class First, class... Others>
void launch_reduce(Stream& stream, const Tuned& tuned, Fold fold, Op op, const T& identity,
                   Finish finish, Span<const First> input, Span<const Others>... others) {
  // Chosen on an H100 by cold-cache time, and within 2% of the best shape tried from 2^16 to 2^28
  // elements; other architectures take the same, unmeasured.
  // A large total takes more code to combine, which a small input waits for; it gets fewer rows.
  constexpr unsigned rows = sizeof(T) <= 8 && sizeof...(Others) == 0 ? 8 : 4;
  constexpr Shape shape =
      fitted<First>(sizeof(T) <= 16 ? Shape{.threads = 256, .rows = rows, .blocks_per_sm = 4}
                                    : Shape{.threads = 256, .rows = 2, .blocks_per_sm = 2});
  using Input = cu::Tile<First, shape.threads, shape.rows, common_width<First, Others...>>;
  const unsigned blocks_per_sm =
      tuned.pick("blocks_per_sm", shape.blocks_per_sm, {1, 2, 4, 8, 16, 32});
  Launch launch(stream);
  const std::size_t blocks = std::clamp<std::size_t>(
      Input::tiles_in(input.size()), 1, std::size_t{launch.multiprocessors()} * blocks_per_sm);
  const Board board(launch, blocks * GridReduce<T, shape.threads>::words_per_block);
  reduce_tiles<shape.threads, shape.rows, shape.blocks_per_sm>
      <<<static_cast<unsigned>(blocks), shape.threads, 0, launch.handle()>>>(
          input.size(), fold, op, identity, finish, board, input.empty() ? nullptr : input.data(),
          (others.empty() ? nullptr : others.data())...);
  cu::check_launch("reduce");
}

template <class T, class Transform, class Op, class... In>
void launch_transform_reduce(Stream& stream, const Tuned& tuned, Span<T> output,
                             Transform transform, Op op, const T& identity,
                             Span<const In>... inputs) {
  launch_reduce(stream, tuned, FoldEach<T, Transform, Op>{transform, op}, op, identity,
                WriteTo<T>{output.data()}, inputs...);
}

}  // namespace peakline::detail

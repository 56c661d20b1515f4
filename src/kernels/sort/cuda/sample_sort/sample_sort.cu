#include <algorithm>
#include <bit>

#include "kernels/sort/cuda/sample_sort/kernel.cuh"
#include "kernels/sort/cuda/sample_sort/sample_sort.hpp"
#include "runtime/cuda/try_launch.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail::sample_sort {
namespace {

constexpr std::size_t most_bytes_for_one_block = 32 << 10U;

template <class Shape>
std::size_t blocks_for(std::size_t count) {
  return std::bit_ceil(divide_up(count, std::size_t{Shape::threads} * Shape::tile_items));
}

template <class Shape>
bool try_shape(Stream& stream, const Job<typename Shape::Key>& job, std::size_t blocks) {
  using Key = Shape::Key;
  CudaStream& cuda = CudaStream::of(stream);
  Launch launch(stream);
  const CudaLauncher launcher("sort", cuda.traits(), sort_by_sample<Shape>);
  const CudaGrid grid{.blocks = blocks,
                      .threads = Shape::threads,
                      .shared_bytes = sizeof(Block<Shape>),
                      .start = GridStart::together};
  if (!launcher.fits(grid)) {
    return false;
  }
  const std::size_t tile_size = round_up(divide_up(job.count, blocks), warp_size);
  const StreamMemory tiles = cuda.scratch(blocks * tile_size * sizeof(Key));
  const Exchange<Shape> exchange{
      .tiles = static_cast<Key*>(tiles.memory.get()),
      .tile_size = static_cast<unsigned>(tile_size),
      .log_blocks = static_cast<unsigned>(std::countr_zero(blocks)),
      .board = {launch, Exchange<Shape>::board_words(blocks, tile_size)}};
  return try_launch(launcher, cuda.handle(), grid, job, exchange);
}

template <class Key>
bool try_shapes(Stream& stream, const SortCall& call, KeyCode<Key> code, const Tuned& tuned) {
  const std::size_t count = call.count();
  const std::size_t blocks =
      std::min(std::bit_floor(CudaStream::of(stream).traits().multiprocessors), most_blocks);
  if (count * sizeof(Key) <= most_bytes_for_one_block || blocks < fewest_blocks ||
      blocks_for<LargeShape<Key>>(count) > blocks || tuned.pick("by_sample", 1, {0, 1}) == 0) {
    return false;
  }
  const Job<Key> job{.input = Span<Key>(call.input).data(),
                     .output = Span<Key>(call.output).data(),
                     .count = static_cast<unsigned>(count),
                     .code = code};
  const auto small_blocks =
      std::max<std::size_t>(blocks_for<SmallShape<Key>>(count), fewest_blocks);
  return small_blocks <= blocks ? try_shape<SmallShape<Key>>(stream, job, small_blocks)
                                : try_shape<LargeShape<Key>>(stream, job, blocks);
}

}  // namespace

bool try_sort(Stream& stream, const SortCall& call, const Tuned& tuned) {
  bool is_queued = false;
  visit_key_code(call.type, call.order,
                 [&](auto code) { is_queued = try_shapes(stream, call, code, tuned); });
  return is_queued;
}

}  // namespace peakline::detail::sample_sort

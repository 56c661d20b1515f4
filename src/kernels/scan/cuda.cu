#include <peakline/cuda/runtime.cuh>

#include "kernels/scan/kernel.cuh"
#include "kernels/scan/scan.hpp"
#include "runtime/cuda/stream.hpp"

namespace peakline::detail {
namespace {

struct Shape {
  unsigned threads, rows, blocks_per_sm;
};

// Chosen on an H100 by cold-cache time; other architectures take the same shapes, unmeasured.
// Small tiles spread a small input over more multiprocessors; large ones wait on each other less.
constexpr Shape small_shape{.threads = 256, .rows = 2, .blocks_per_sm = 4};
constexpr Shape large_shape{.threads = 256, .rows = 8, .blocks_per_sm = 4};
constexpr std::size_t largest_small_input = std::size_t{512} << 10U;

/// How far ahead of its own tile a block prefetches.
constexpr std::size_t lead_bytes(unsigned architecture) {
  return (architecture >= 90 ? std::size_t{1024} : std::size_t{256}) << 10U;
}

template <Shape shape, class T>
void launch(CudaStream& stream, Span<const T> input, Span<T> output, bool inclusive) {
  using ScanTile = Tile<T, shape.threads, shape.rows>;
  const std::size_t tiles = ScanTile::tiles_in(input.size());
  const std::size_t words = tiles * LookBack<T, Sum<T>>::words_per_tile;
  const auto lead = static_cast<unsigned>(lead_bytes(stream.traits().architecture) / (ScanTile::size * sizeof(T)));
  const ControlBlock control = stream.control_block(Board::bytes_for(words));
  scan_tiles<T, shape.threads, shape.rows, shape.blocks_per_sm>
      <<<static_cast<unsigned>(tiles), shape.threads, 0, stream.handle()>>>(
          input.data(), output.data(), input.size(), inclusive, lead,
          Board(control.memory.get(), control.bytes, words));
  cu::check_launch("scan");
}

}  // namespace

void scan_cuda(Stream& stream, const ScanCall& call) {
  CudaStream& cuda = CudaStream::of(stream);
  const CurrentDevice current(cuda.traits().ordinal);
  visit_scan(call, [&](auto input, auto output) {
    if (input.size_bytes() <= largest_small_input) {
      launch<small_shape>(cuda, input, output, call.inclusive);
    } else {
      launch<large_shape>(cuda, input, output, call.inclusive);
    }
  });
}

}  // namespace peakline::detail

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
// Small tiles spread a small input over more multiprocessors. On 2^28 integers 128 threads took
// 731 us and 256 took 738; floats fold the earlier tiles one by one, so they want fewer of them.
constexpr Shape small_shape{.threads = 256, .rows = 2, .blocks_per_sm = 4};
constexpr Shape integer_shape{.threads = 128, .rows = 8, .blocks_per_sm = 8};
constexpr Shape float_shape{.threads = 256, .rows = 8, .blocks_per_sm = 4};
constexpr std::size_t largest_small_input = std::size_t{512} << 10U;

template <Shape shape, class T>
void launch(CudaStream& stream, Span<const T> input, Span<T> output, bool inclusive) {
  using ScanTile = Tile<T, shape.threads, shape.rows>;
  const std::size_t tiles = ScanTile::tiles_in(input.size());
  const std::size_t words = tiles * LookBack<T, Sum<T>>::words_per_tile;
  const StreamMemory control = stream.control_block(Board::bytes_for(words));
  scan_tiles<T, shape.threads, shape.rows, shape.blocks_per_sm>
      <<<static_cast<unsigned>(tiles), shape.threads, 0, stream.handle()>>>(
          input.data(), output.data(), input.size(), inclusive,
          Board(control.memory.get(), control.bytes, words));
  cu::check_launch("scan");
}

}  // namespace

void scan_cuda(Stream& stream, const ScanCall& call) {
  CudaStream& cuda = CudaStream::of(stream);
  const CurrentDevice current(cuda.traits().ordinal);
  visit_scan(call, [&]<class T>(Span<const T> input, Span<T> output) {
    if (input.size_bytes() <= largest_small_input) {
      launch<small_shape>(cuda, input, output, call.inclusive);
    } else {
      launch<(std::is_integral_v<T> ? integer_shape : float_shape)>(cuda, input, output,
                                                                    call.inclusive);
    }
  });
}

}  // namespace peakline::detail

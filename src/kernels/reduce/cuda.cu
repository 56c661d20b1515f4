#include <algorithm>
#include <peakline/cuda/runtime.cuh>

#include "kernels/reduce/kernel.cuh"
#include "kernels/reduce/reduce.hpp"
#include "runtime/cuda/stream.hpp"

namespace peakline::detail {
namespace {

// Chosen on an H100 by cold-cache time, and within 2% of the best shape tried from 2^16 to 2^28
// elements; other architectures take the same, unmeasured.
constexpr unsigned threads = 256;
constexpr unsigned rows = 8;
constexpr unsigned blocks_per_sm = 4;

template <class T, class Op>
void launch(CudaStream& stream, Span<const T> input, Span<T> output, Op /*op*/) {
  const std::size_t blocks =
      std::clamp<std::size_t>(Tile<T, threads, rows>::tiles_in(input.size()), 1,
                              std::size_t{stream.traits().multiprocessors} * blocks_per_sm);
  const std::size_t words = blocks * Board::words_for<T>;
  const StreamMemory control = stream.control_block(Board::bytes_for(words));
  reduce_tiles<T, Op, threads, rows, blocks_per_sm>
      <<<static_cast<unsigned>(blocks), threads, 0, stream.handle()>>>(
          input.data(), output.data(), input.size(),
          Board(control.memory.get(), control.bytes, words));
  cu::check_launch("reduce");
}

}  // namespace

void reduce_cuda(Stream& stream, const ReduceCall& call) {
  CudaStream& cuda = CudaStream::of(stream);
  const CurrentDevice current(cuda.traits().ordinal);
  visit_reduce(call, [&](auto input, auto output, auto op) { launch(cuda, input, output, op); });
}

}  // namespace peakline::detail

#include <cstdint>

#include "kernels/lu/cuda/batch/block_lu.cuh"
#include "kernels/lu/cuda/batch/warp_lu.cuh"
#include "kernels/lu/cuda/batch/whole.hpp"
#include "runtime/cuda/launcher.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail {
namespace lu_kernels {
namespace {

template <class T>
bool try_whole(const CudaStream& stream, const LuCall& call) {
  const CudaTraits& gpu = stream.traits();
  const auto n = static_cast<unsigned>(call.shape.n);
  Batch<T> batch{
      .view = {Span<T>(call.matrices).data(), call.shape.leading, call.shape.leading * n},
      .pivots = Span<std::int32_t>(call.pivots).data(),
      .info = Span<std::int32_t>(call.info).data(),
      .count = call.shape.batch,
      .n = n};
  if (n <= warp_size) {
    using Lu = WarpLu<T>;
    batch.ahead = gpu.multiprocessors * 3;  // from further ahead, L2 drops them before their turn
    CudaLauncher("lu", gpu, factor_in_warps<T>)
        .launch(stream.handle(),
                {.blocks = divide_up(batch.count, Lu::matrices_a_block), .threads = Lu::threads},
                batch);
    return true;
  }
  const CudaLauncher launcher("lu", gpu, factor_in_block<T>);
  const CudaGrid grid{.blocks = batch.count,
                      .threads = BlockLu<T>::threads,
                      .shared_bytes = Workspace<T>::bytes(n)};
  if (!launcher.fits(grid)) {
    return false;
  }
  batch.ahead = gpu.multiprocessors * BlockLu<T>::blocks_at_once;
  launcher.launch(stream.handle(), grid, batch);
  return true;
}

}  // namespace
}  // namespace lu_kernels

bool try_lu_whole_cuda(Stream& stream, const LuCall& call) {
  // Smaller matrices are one panel, and several share a warp.
  if (call.shape.n <= cu::warp_size / 2 || call.shape.n > lu_kernels::most_block_rows) {
    return false;
  }
  const CudaStream& cuda = CudaStream::of(stream);
  const CurrentDevice current(cuda.traits().ordinal);
  return call.type == ElementType::f64 ? lu_kernels::try_whole<double>(cuda, call)
                                       : lu_kernels::try_whole<float>(cuda, call);
}

}  // namespace peakline::detail

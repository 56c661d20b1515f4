#include <peakline/copy.hpp>
#include <peakline/cuda/runtime.cuh>
#include <peakline/cuda/scene.cuh>
#include <peakline/scan.hpp>

#include "geometry/queries/batch.hpp"
#include "geometry/queries/order_scratch.hpp"
#include "runtime/cuda/stream.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail {
namespace rays {
namespace {

template <class Real>
struct Tracer {
  // clang-format off
#include <peakline/detail/rays/line.inl>
#include <peakline/detail/rays/triangle.inl>
#include <peakline/detail/rays/stack.inl>
#include <peakline/detail/rays/boxes.inl>
#include <peakline/detail/rays/fire.inl>
#include <peakline/detail/rays/closest.inl>
#include "geometry/queries/track.inl"
#include "geometry/queries/answer.inl"
#include "geometry/queries/bins.inl"
  // clang-format on
};

// On an H100, capping registers for six blocks gains 4%; for eight they spill.
constexpr unsigned threads = 128;
constexpr unsigned blocks_per_sm = 6;

__device__ uint32_t thread_index() { return blockIdx.x * threads + threadIdx.x; }

__global__ void plan_bins(SceneView scene, const double* inputs, uint32_t width, uint32_t count,
                          uint32_t bits, BinPlan* plan) {
  *plan = Tracer<double>::plan_bins(&scene, inputs, width, count, bits);
}

__global__ void count_bins(SceneView scene, const BinPlan* __restrict__ plan, const double* inputs,
                           uint32_t width, uint32_t count, uint32_t* bins, uint32_t* sizes) {
  if (const uint32_t index = thread_index(); index < count) {
    const uint32_t bin =
        Tracer<double>::bin_of(&scene, plan, inputs + std::size_t{index} * width, width);
    bins[index] = bin;
    atomicAdd(sizes + bin, 1U);
  }
}

__global__ void fill_bins(const uint32_t* bins, uint32_t count, uint32_t* starts, uint32_t* order) {
  if (const uint32_t index = thread_index(); index < count) {
    order[atomicAdd(starts + bins[index], 1U)] = index;
  }
}

template <int Query, class Real>
__global__ void __launch_bounds__(threads, blocks_per_sm)
    answer_piece(SceneView scene, Batch batch, std::size_t first, uint32_t count,
                 const uint32_t* order) {
  if (const uint32_t place = thread_index(); place < count) {
    Tracer<Real>::answer(Query, &scene, &batch, first + (order != nullptr ? order[place] : place));
  }
}

unsigned blocks_for(uint32_t count) { return static_cast<unsigned>(divide_up(count, threads)); }

void sort_into_bins(Stream& stream, const SceneView& scene, const double* inputs, uint32_t width,
                    const OrderScratch& scratch) {
  const auto count = static_cast<uint32_t>(scratch.order.size());
  fill_bytes(stream, scratch.starts, 0);
  plan_bins<<<1, 1, 0, cu::handle(stream)>>>(scene, inputs, width, count, scratch.bits,
                                             scratch.plan.data());
  count_bins<<<blocks_for(count), threads, 0, cu::handle(stream)>>>(
      scene, scratch.plan.data(), inputs, width, count, scratch.bins.data(), scratch.starts.data());
  peakline::scan(stream, scratch.starts, scratch.starts, ScanKind::exclusive);
  fill_bins<<<blocks_for(count), threads, 0, cu::handle(stream)>>>(
      scratch.bins.data(), count, scratch.starts.data(), scratch.order.data());
}

}  // namespace
}  // namespace rays

rays::SceneView cuda_view_of(const Scene& scene) {
  if (scene.device().backend() != Backend::cuda) {
    throw InvalidArgument("a DeviceScene needs a scene on a CUDA device, not on " +
                          scene.device().info().id);
  }
  return scene.data().view;
}

void answer_cuda(Stream& stream, const SceneData& scene, const BatchCall& call) {
  CudaStream& cuda = CudaStream::of(stream);
  const CurrentDevice current(cuda.traits().ordinal);
  const rays::Batch batch = call.with_pointers();
  const Binning binning = binning_for(tuned_for(stream, call), call.count);
  for_each_gpu_piece(call.count, [&](std::size_t first, std::uint32_t count) {
    std::shared_ptr<void> memory;
    const std::uint32_t* order = nullptr;
    if (const std::size_t words = OrderScratch::words_for(count, binning); words != 0) {
      memory = cuda.scratch(words * sizeof(std::uint32_t)).memory;
      const OrderScratch scratch(cuda_span(static_cast<std::uint32_t*>(memory.get()), words), count,
                                 binning);
      rays::sort_into_bins(stream, scene.view, batch.inputs + first * call.width(), call.width(),
                           scratch);
      order = scratch.order.data();
    }
    visit_query(call.query, call.options.precision, [&]<class Query, class Real>(Query, Real) {
      rays::answer_piece<Query::value, Real>
          <<<rays::blocks_for(count), rays::threads, 0, cuda.handle()>>>(scene.view, batch, first,
                                                                         count, order);
    });
    cu::check_launch("a ray query");
  });
}

}  // namespace peakline::detail

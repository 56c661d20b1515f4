#include <peakline/copy.hpp>
#include <peakline/cuda/runtime.cuh>
#include <peakline/cuda/scene.cuh>
#include <peakline/scan.hpp>

#include "geometry/queries/batch.hpp"
#include "geometry/queries/order_scratch.hpp"
#include "geometry/queries/warp_beam.cuh"
#include "geometry/queries/warp_volley.cuh"
#include "runtime/cuda/launcher.hpp"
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
constexpr unsigned warps = threads / cu::warp_size;
constexpr unsigned blocks_per_sm = 6;

__device__ uint32_t thread_index() { return blockIdx.x * threads + threadIdx.x; }

__global__ void plan_bins(SceneView scene, const double* inputs, uint32_t width, uint32_t count,
                          uint32_t bits, BinPlan* plan) {
  *plan = Tracer<double>::plan_bins(&scene, inputs, width, count, bits);
}

/// Lets the device decide whether a piece is sorted, so that the host need not wait for its plan.
struct SortGate {
  const BinPlan* plan = nullptr;  ///< null if it is not sorted in any case
  float widest_spread = INFINITY;

  [[nodiscard]] __device__ bool is_open() const {
    return plan != nullptr && plan->spread <= widest_spread;
  }
};

// The kernels behind a gate stride over their piece, since a large grid is slow to do nothing.

__global__ void count_bins(SceneView scene, const BinPlan* __restrict__ plan, SortGate gate,
                           const double* inputs, uint32_t width, uint32_t count, uint32_t* bins,
                           uint32_t* sizes) {
  const uint32_t end = gate.is_open() ? count : 0;
  for (uint32_t index = thread_index(); index < end; index += gridDim.x * threads) {
    const uint32_t bin =
        Tracer<double>::bin_of(&scene, plan, inputs + std::size_t{index} * width, width);
    bins[index] = bin;
    atomicAdd(sizes + bin, 1U);
  }
}

__global__ void fill_bins(SortGate gate, const uint32_t* bins, uint32_t count, uint32_t* starts,
                          uint32_t* order) {
  const uint32_t end = gate.is_open() ? count : 0;
  for (uint32_t index = thread_index(); index < end; index += gridDim.x * threads) {
    order[atomicAdd(starts + bins[index], 1U)] = index;
  }
}

template <int Query>
__global__ void __launch_bounds__(threads, blocks_per_sm)
    answer_piece(SceneView scene, Batch batch, std::size_t first, uint32_t count,
                 const uint32_t* order) {
  if (const uint32_t place = thread_index(); place < count) {
    Tracer<double>::answer(Query, &scene, &batch,
                           first + (order != nullptr ? order[place] : place));
  }
}

/// Through a shuffle, so that the compiler knows that it is the same in all lanes.
__device__ uint32_t uniform_warp_index() { return cu::shuffle(cu::warp_index(), 0); }

template <class Real>
__global__ void __launch_bounds__(threads, blocks_per_sm)
    fire_runs(const __grid_constant__ FireJob job, SortGate gate, uint32_t count, uint32_t run) {
  __shared__ VolleyPool<Tracer<Real>> pools[warps];
  extern __shared__ Group stacks[];  // NOLINT(*-avoid-non-const-global-variables)
  if (gate.is_open()) {
    return;
  }
  const uint32_t warp = uniform_warp_index();
  if (const uint32_t begin = (blockIdx.x * warps + warp) * run; begin < count) {
    WarpVolley<Tracer<Real>>(job, pools[warp], stacks + std::size_t{warp} * job.stack_words(),
                             begin, min(begin + run, count))
        .fire_all();
  }
}

template <class Real>
__global__ void __launch_bounds__(threads, blocks_per_sm)
    fire_beams(const __grid_constant__ FireJob job, SortGate gate, uint32_t count,
               const uint32_t* order) {
  using Rays = Tracer<Real>;
  __shared__ BeamLists lists[warps];
  if (!gate.is_open()) {
    return;
  }
  const uint32_t warp = uniform_warp_index();
  for (uint32_t begin = (blockIdx.x * warps + warp) * cu::warp_size; begin < count;
       begin += gridDim.x * threads) {
    const uint32_t place = begin + cu::lane_index();
    const std::size_t index = job.first + order[min(place, count - 1)];
    const Ray* ray = reinterpret_cast<const Ray*>(job.batch.inputs) + index;
    const bool any_will_do = job.query == query_occluded;
    Hit hit{};
    if (!WarpBeam<Rays>(job.scene, lists[warp])
             .fire(Rays::volume_of(&job.batch, index), *ray, Rays::filter_of(&job.batch, index),
                   any_will_do, hit)) {
      hit = Rays::fire(&job.scene, Rays::volume_of(&job.batch, index), *ray,
                       Rays::filter_of(&job.batch, index), any_will_do);
    }
    if (place < count) {
      Rays::store_hit(job.query, &job.batch, index, hit);
    }
    __syncwarp();
  }
}

template <class... Parameter, class... Argument>
void launch(const CudaStream& cuda, void (*kernel)(Parameter...), const CudaGrid& grid,
            const Argument&... arguments) {
  CudaLauncher("a ray query", cuda.traits(), kernel).launch(cuda.handle(), grid, arguments...);
}

CudaGrid striding_grid(const CudaStream& cuda, uint32_t count) {
  constexpr std::size_t most_blocks_per_sm = 144;
  return {.blocks = std::min<std::size_t>(divide_up(count, threads),
                                          most_blocks_per_sm * cuda.traits().multiprocessors),
          .threads = threads};
}

void sort_into_bins(Stream& stream, const SceneView& scene, const double* inputs, uint32_t width,
                    const OrderScratch& scratch, const SortGate& gate) {
  const CudaStream& cuda = CudaStream::of(stream);
  const auto count = static_cast<uint32_t>(scratch.order.size());
  fill_bytes(stream, scratch.starts, 0);
  launch(cuda, plan_bins, {.threads = 1}, scene, inputs, width, count, scratch.bits,
         scratch.plan.data());
  launch(cuda, count_bins, striding_grid(cuda, count), scene, scratch.plan.data(), gate, inputs,
         width, count, scratch.bins.data(), scratch.starts.data());
  peakline::scan(stream, scratch.starts, scratch.starts, ScanKind::exclusive);
  launch(cuda, fill_bins, striding_grid(cuda, count), gate, scratch.bins.data(), count,
         scratch.starts.data(), scratch.order.data());
}

/// In beams if the gate is open, and else in runs.
void fire_piece(const CudaStream& cuda, const FireJob& job, Precision precision, uint32_t count,
                const SortGate& gate, const uint32_t* order) {
  const bool is_f32 = precision == Precision::f32;
  if (order != nullptr) {
    launch(cuda, is_f32 ? fire_beams<float> : fire_beams<double>, striding_grid(cuda, count), job,
           gate, count, order);
  }
  // A long run keeps a warp's lanes busy, and whole waves of runs keep the GPU busy to the end.
  constexpr std::size_t longest_run = 768;
  const std::size_t at_once = std::size_t{cuda.traits().multiprocessors} * blocks_per_sm * warps;
  const std::size_t waves = divide_up(count, at_once * longest_run);
  const std::size_t run = round_up(divide_up(count, at_once * waves), cu::warp_size);
  launch(cuda, is_f32 ? fire_runs<float> : fire_runs<double>,
         {.blocks = divide_up(count, run * warps),
          .threads = threads,
          .shared_bytes = sizeof(Group) * warps * job.stack_words()},
         job, gate, count, static_cast<uint32_t>(run));
}

/// The widest `BinPlan::spread` at which beams repay the sort; 0 if they never do.
float widest_beam(const SceneData& scene, const InVolume& volume) {
  const auto grain = scene.grains.find(volume.has_each ? std::int32_t{unknown_volume} : volume.all);
  return grain == scene.grains.end() ? 0 : std::min(1.25F * grain->second, 0x1p-7F);
}

auto kernel_for(int query) -> decltype(&answer_piece<query_track>) {
  switch (query) {
    case query_contains: return answer_piece<query_contains>;
    case query_find_volume: return answer_piece<query_find_volume>;
    case query_closest: return answer_piece<query_closest>;
    default: return answer_piece<query_track>;
  }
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
  const bool fires = call.query == rays::query_fire || call.query == rays::query_occluded;
  const rays::Batch batch = call.with_pointers();
  constexpr std::size_t fewest_for_beams = 1U << 23U;
  const float widest = fires ? rays::widest_beam(scene, call.volume) : INFINITY;
  const Binning binning = binning_for(tuned_for(stream, call), call.count,
                                      fires ? fewest_for_beams : gpu_binning.smallest_piece);
  for_each_gpu_piece(call.count, [&](std::size_t first, std::uint32_t count) {
    std::shared_ptr<void> memory;
    rays::SortGate gate;
    const std::uint32_t* order = nullptr;
    if (const std::size_t words = OrderScratch::words_for(count, binning);
        words != 0 && widest > 0) {
      memory = cuda.scratch(words * sizeof(std::uint32_t)).memory;
      const OrderScratch scratch(cuda_span(static_cast<std::uint32_t*>(memory.get()), words), count,
                                 binning);
      gate = {scratch.plan.data(), widest};
      rays::sort_into_bins(stream, scene.view, batch.inputs + first * call.width(), call.width(),
                           scratch, gate);
      order = scratch.order.data();
    }
    if (fires) {
      rays::fire_piece(cuda, {scene.view, scene.wide_view(), batch, call.query, first},
                       call.options.precision, count, gate, order);
    } else {
      rays::launch(cuda, rays::kernel_for(call.query),
                   {.blocks = divide_up(count, rays::threads), .threads = rays::threads},
                   scene.view, batch, first, count, order);
    }
  });
}

}  // namespace peakline::detail

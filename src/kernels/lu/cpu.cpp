#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "kernels/lu/cpu/plan.hpp"
#include "kernels/lu/lu.hpp"
#include "runtime/cpu/stream.hpp"
#include "runtime/cpu/threads.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/lu/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/lu/cpu/lanes_inl.hpp"
#include "kernels/lu/cpu/solve_inl.hpp"
#include "kernels/lu/cpu/team_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {
namespace {

/// Calls `body(item, packs)` for each of `count` items of about `flops` each. Threads take them in
/// runs that are worth the taking.
template <class T, class Body>
void share_items(CpuStream& stream, std::size_t count, std::size_t flops, std::size_t depth,
                 const Body& body) {
  constexpr std::size_t flops_worth_a_thread = std::size_t{1} << 20U;
  const std::size_t run = divide_up(flops_worth_a_thread, flops);
  const std::size_t threads = std::min<std::size_t>(cpu::thread_count(), divide_up(count, run));
  T* const memory = stream.scratch<T>(threads * Packs<T>::size(depth));
  std::atomic<std::size_t> next = 0;
  run_team(threads, [&](std::size_t thread, std::size_t /*threads*/) {
    const Packs<T> packs(memory + thread * Packs<T>::size(depth), depth);
    for (std::size_t first = next.fetch_add(run); first < count; first = next.fetch_add(run)) {
      for (std::size_t item = first; item < std::min(first + run, count); ++item) {
        body(item, packs);
      }
    }
  });
}

template <class T>
void factor_batch(CpuStream& stream, const LuCall& call) {
  const Matrices& shape = call.shape;
  const std::size_t n = shape.n;
  const Factoring<T> all{.a = {Span<T>(call.matrices).data(), shape.leading},
                         .n = n,
                         .pivots = Span<std::int32_t>(call.pivots).data(),
                         .info = Span<std::int32_t>(call.info).data()};
  const auto start = [&](std::size_t matrix) {
    all.info[matrix] = 0;
    return Factoring<T>{all.a.from(0, matrix * n), n, all.pivots + matrix * n, all.info + matrix};
  };
  const std::size_t cost = n * n * (n + 64);  // small matrices go mostly to moving elements
  if (n <= lu_tuning::most_in_lanes) {
    share_items<T>(stream, divide_up(shape.batch, lanes<T>), cost * lanes<T>, 1,
                   [&](std::size_t group, const Packs<T>& /*packs*/) {
                     const std::size_t first = group * lanes<T>;
                     LaneFactoring<T>(start(first), std::min(lanes<T>, shape.batch - first)).run();
                   });
  } else if (shape.batch < std::min(std::size_t{4} * cpu::thread_count(), n / 128)) {
    for (std::size_t matrix = 0; matrix < shape.batch; ++matrix) {
      TeamFactoring<T>(stream, start(matrix)).run();
    }
  } else {
    share_items<T>(stream, shape.batch, cost, left_share(n),
                   [&](std::size_t matrix, const Packs<T>& packs) {
                     factor_columns(start(matrix), {0, n}, packs);
                   });
  }
}

template <class T>
void solve_batch(CpuStream& stream, const LuSolveCall& call) {
  const std::size_t n = call.shape.n;
  const std::size_t count = call.sides_shape.count;
  const Block<const T> factors{Span<const T>(call.factors).data(), call.shape.leading};
  const std::int32_t* pivots = Span<const std::int32_t>(call.pivots).data();
  const Block<T> sides{Span<T>(call.sides).data(), call.sides_shape.leading};
  const std::size_t shares = divide_up(cpu::thread_count(), call.shape.batch);
  const std::size_t width =
      std::min(round_up(divide_up(count, shares), lanes<T>), lu_tuning::block_columns);
  const std::size_t blocks = divide_up(count, width);
  share_items<T>(stream, call.shape.batch * blocks, 2 * n * (n + 64) * width,
                 lu_tuning::solve_rows + lu_tuning::most_in_lanes,
                 [&](std::size_t item, const Packs<T>& packs) {
                   const std::size_t matrix = item / blocks;
                   const std::size_t first = item % blocks * width;
                   solve_sides<T>({.factors = factors.from(0, matrix * n),
                                   .n = n,
                                   .pivots = pivots + matrix * n,
                                   .sides = sides.from(0, matrix * count + first),
                                   .count = std::min(width, count - first)},
                                  packs);
                 });
}

}  // namespace

void lu_on_target(CpuStream& stream, const LuCall& call) {
  (call.type == ElementType::f32 ? factor_batch<float> : factor_batch<double>)(stream, call);
}

void lu_solve_on_target(CpuStream& stream, const LuSolveCall& call) {
  (call.type == ElementType::f32 ? solve_batch<float> : solve_batch<double>)(stream, call);
}

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace peakline::detail {

HWY_EXPORT(lu_on_target);
HWY_EXPORT(lu_solve_on_target);

void lu_cpu(Stream& stream, const LuCall& call) {
  HWY_DYNAMIC_DISPATCH(lu_on_target)(CpuStream::of(stream), call);
}

void lu_solve_cpu(Stream& stream, const LuSolveCall& call) {
  HWY_DYNAMIC_DISPATCH(lu_solve_on_target)(CpuStream::of(stream), call);
}

}  // namespace peakline::detail
#endif

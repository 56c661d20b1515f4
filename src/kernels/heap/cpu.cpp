#include <hwy/cache_control.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "kernels/heap/heap.hpp"
#include "kernels/heap/plan.hpp"
#include "kernels/tuned_for.hpp"
#include "runtime/cpu/stream.hpp"
#include "runtime/cpu/threads.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/heap/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/vector_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {
namespace {

/// The parents of one task. Their children and grandchildren then fit any L2 of 256 KiB or more.
constexpr unsigned heap_task_kib = 16;
constexpr std::size_t heap_prefetch_bytes = 2048;

/// The first child under `end` that violates the heap, from `parent`'s on; else `end`.
template <class T>
std::size_t first_violation(const T* heap, std::size_t parent, std::size_t end,
                            Reorder<T> reorder) {
  const Vec<T> flip = hn::BitCast(tag<T>, hn::Set(tag<BitsOf<T>>, reorder.flip));
  for (; 2 * (parent + lanes<T>) < end; parent += lanes<T>) {
    hwy::Prefetch(heap + std::min(2 * parent + heap_prefetch_bytes / sizeof(T), end));
    const Vec<T> parents = load_reordered(heap + parent, reorder);
    Vec<T> left;
    Vec<T> right;
    hn::LoadInterleaved2(tag<T>, heap + 2 * parent + 1, left, right);
    if (!hn::AllFalse(tag<T>, hn::Or(hn::Lt(parents, hn::Xor(left, flip)),
                                     hn::Lt(parents, hn::Xor(right, flip))))) {
      break;
    }
  }
  for (std::size_t child = 2 * parent + 1; child < end; ++child) {
    if (reorder(heap[(child - 1) / 2]) < reorder(heap[child])) {
      return child;
    }
  }
  return end;
}

template <class T>
std::size_t heap_length(const T* heap, std::size_t count, Reorder<T> reorder,
                        std::size_t task_bytes) {
  const HeapPlan plan(count, task_bytes / sizeof(T));
  std::atomic<std::size_t> length = count;
  std::atomic<std::size_t> next_task = 0;
  constexpr std::size_t tasks_worth_a_thread = 4;
  run_team(divide_up(plan.tasks, tasks_worth_a_thread), [&](std::size_t /*thread*/,
                                                            std::size_t /*threads*/) {
    for (std::size_t task = next_task++; task < plan.tasks; task = next_task++) {
      const bool is_deep = task >= plan.shallow_tasks;
      std::size_t first =
          is_deep ? plan.deep_first + (task - plan.shallow_tasks) * plan.span : task * plan.span;
      std::size_t last = std::min(first + plan.span, is_deep ? plan.deep_last : plan.deep_first);
      if (2 * first + 1 >= length) {  // and so for every later task
        return;
      }
      do {
        const std::size_t end = std::min(2 * last + 1, length.load());
        if (const std::size_t found = first_violation(heap, first, end, reorder); found < end) {
          for (std::size_t known = length;
               found < known && !length.compare_exchange_weak(known, found);) {
          }
        }
        first = 2 * first + 1;
        last = 2 * last + 1;
      } while (is_deep && 2 * first + 1 < length);
    }
  });
  return length;
}

}  // namespace

void heap_on_target(CpuStream& /*stream*/, const HeapCall& call, const Tuned& tuned) {
  const std::size_t task_bytes =
      std::size_t{1024} * tuned.pick("task_kib", heap_task_kib, {4, 16, 64, 256});
  visit_heap(call, [&](auto input, auto reorder) {
    const std::size_t length = heap_length(input.data(), input.size(), reorder, task_bytes);
    if (call.wants_length) {
      *Span<std::uint64_t>(call.output).data() = length;
    } else {
      *Span<std::uint8_t>(call.output).data() = length == input.size() ? 1 : 0;
    }
  });
}

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace peakline::detail {

HWY_EXPORT(heap_on_target);

void heap_cpu(Stream& stream, const HeapCall& call) {
  HWY_DYNAMIC_DISPATCH(heap_on_target)(CpuStream::of(stream), call,
                                       tuned_for(stream, "is_heap", call.type, call.input));
}

}  // namespace peakline::detail
#endif

#include "is_heap.hpp"

#include "sizes.hpp"
#include "suite.hpp"

namespace peakline::suite {

void register_is_heap(Registry& registry) {
  registry.benchmark<IsHeap>("is_heap", HeapTypes{})
      .summary("The first violation of a binary heap of zeros")
      .counts("an element up to the violation")
      .tunes_library("elements", built_backends())
      .axis(brief_elements_axis({16, 20, 24, 28}))
      .axis(
          Axis::floats("violation_at", {1.0}).within(0, 1).defaults(Effort::full, {1.0, 0.5, 0.01}))
      .axis(Axis::choices("predicate", {"none", "greater"}));
  for (const Backend backend : built_backends()) {
    registry.implement<IsHeap>(ours(backend), ElementTypes{}, [](auto& problem, Stream& stream) {
      is_heap_until(stream, problem.input, problem.length,
                    problem.has_predicate ? HeapPredicate::greater : HeapPredicate::less);
    });
  }
  if constexpr (has_cuda) {
    implement_wide_heap_cuda(registry);
  }
}

}  // namespace peakline::suite

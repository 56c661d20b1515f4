#include "compact.hpp"

#include "sizes.hpp"
#include "suite.hpp"

namespace peakline::suite {

void register_compact(Registry& registry) {
  registry.benchmark<Compact>("compact", ElementTypes{})
      .summary("The elements of an array that pass a comparison or have a flag, in order")
      .counts("an input element")
      .tunes_library("elements", built_backends())
      .axis(brief_elements_axis())
      .axis(Axis::floats("keep", {0.5}).within(0, 1).defaults(Effort::full, {0.01, 0.5, 0.99}))
      .axis(Axis::choices("by", {"comparison", "flags"}))
      .axis(Axis::choices("output", {"separate", "in_place"}));
  for (const Backend backend : built_backends()) {
    registry.implement<Compact>(ours(backend), ElementTypes{}, [](auto& problem, Stream& stream) {
      if (problem.flags.empty()) {
        compact(stream, problem.input, Compare::less, problem.operand, problem.output,
                problem.count);
      } else {
        compact(stream, problem.input, problem.flags, problem.output, problem.count);
      }
    });
  }
}

}  // namespace peakline::suite

#include "scan.hpp"

#include "sizes.hpp"
#include "suite.hpp"

namespace peakline::suite {

void register_scan(Registry& registry) {
  registry.benchmark<Scan>("scan", ElementTypes{})
      .summary("The running sums of an array")
      .counts("an element")
      .tunes_library("elements", built_backends())
      .default_types({"i32", "f32"})
      .axis(elements_axis())
      .axis(Axis::choices("kind", {"exclusive", "inclusive"}))
      .axis(Axis::choices("output", {"separate", "in_place"}));
  for (const Backend backend : built_backends()) {
    registry.implement<Scan>(ours(backend), ElementTypes{}, [](auto& problem, Stream& stream) {
      scan(stream, problem.input, problem.output, problem.kind);
    });
  }
}

}  // namespace peakline::suite

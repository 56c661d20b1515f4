#include "reduce.hpp"

#include "sizes.hpp"
#include "suite.hpp"

namespace peakline::suite {

void register_reduce(Registry& registry) {
  registry.benchmark<Reduce>("reduce", ElementTypes{})
      .summary("The sum, minimum or maximum of an array")
      .counts("an element")
      .tunes_library("elements", {Backend::cuda, Backend::opencl})
      .default_types({"i32", "f32"})
      .axis(elements_axis())
      .axis(Axis::choices("op", {"sum", "min", "max"}));
  for (const Backend backend : built_backends()) {
    registry.implement<Reduce>(ours(backend), ElementTypes{}, [](auto& problem, Stream& stream) {
      reduce(stream, problem.input, problem.output, problem.op);
    });
  }
}

}  // namespace peakline::suite

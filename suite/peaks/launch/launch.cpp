#include "peaks/launch/launch.hpp"

#include <algorithm>
#include <peakline/opencl.hpp>

#include "embedded/launch_source.hpp"
#include "suite.hpp"

namespace peakline::suite {

void register_launch(Registry& registry) {
  registry.benchmark<Launch>("peak.launch")
      .summary("The time of a kernel that does next to nothing")
      .counts("a launch", "launches/s")
      .is_peak();
  registry.implement<Launch>(ours(Backend::cpu), [](Launch& job, Stream&) {
    cpu::parallel_for(job.marks.size(),
                      [marks = job.marks.data()](std::size_t first, std::size_t last) {
                        std::fill(marks + first, marks + last, Launch::mark);
                      });
  });
  registry.prepare<Launch>(ours(Backend::opencl), [](Launch& job, Case& setup) {
    const opencl::Kernel kernel(setup.stream().device(), embedded::launch_source, "write_mark");
    return [kernel, marks = job.marks](Stream& stream) {
      kernel.launch(stream, {}, marks, Launch::mark);
    };
  });
  if constexpr (has_cuda) {
    registry.implement<Launch>(ours(Backend::cuda), launch_cuda);
  }
}

}  // namespace peakline::suite

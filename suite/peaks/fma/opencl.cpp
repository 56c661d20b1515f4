#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <peakline/opencl.hpp>

#include "embedded/fma_source.hpp"
#include "peaks/fma/fma.hpp"

namespace peakline::suite {

PeakKernel<FmaLaunch> build_fma_opencl(const Device& device, FmaType type, FmaShape shape) {
  const bool is_cpu = device.info().is_cpu;
  const char* scalar =
      std::array{"half", "float", "double", "int", "long"}.at(static_cast<std::size_t>(type));
  // On a GPU the loop's own instructions take issue slots; a CPU runs them on other ports.
  const unsigned turn = is_cpu ? 1 : std::max(1U, 64 / shape.values());
  const opencl::Kernel kernel(
      device, embedded::fma_source, "rotate_values",
      fmt::format(
          "-DT={0} -DVECTOR={0}{1} -DWIDTH={2} -DCHAINS={3} -DSTEPS={4} -DVARIETY={5} -DTURN={6}",
          scalar, shape.width == 1 ? "" : std::to_string(shape.width), shape.width, shape.chains,
          steps_per_rotation, thread_variety, turn));
  const std::size_t group_size = is_cpu ? 1 : gpu_group_size;
  return [=](Stream& stream, const FmaLaunch& launch) {
    kernel.launch(stream, {.groups = launch.sums.size() / group_size, .group_size = group_size},
                  launch.sums, launch.rotations, launch.factor, launch.term, launch.last_term);
  };
}

}  // namespace peakline::suite

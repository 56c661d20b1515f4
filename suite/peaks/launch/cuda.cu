#include <peakline/cuda/runtime.cuh>

#include "peaks/launch/launch.hpp"

namespace peakline::suite {
namespace {

__global__ void write_mark(std::uint32_t* marks, std::uint32_t mark) { *marks = mark; }

}  // namespace

void launch_cuda(Launch& job, Stream& stream) {
  write_mark<<<1, 1, 0, cu::handle(stream)>>>(job.marks.data(), Launch::mark);
  cu::check_launch("peak.launch");
}

}  // namespace peakline::suite

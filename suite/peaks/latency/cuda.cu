#include <peakline/cuda/runtime.cuh>

#include "peaks/latency/latency.hpp"

namespace peakline::suite {
namespace {

__global__ void follow_on_one_thread(const Word* chain, Word* place, Word* trail, unsigned loads) {
  follow_chain(chain, place, trail, loads);
}

}  // namespace

void chase_cuda(Stream& stream, const Chase& chase) {
  follow_on_one_thread<<<1, 1, 0, cu::handle(stream)>>>(chase.chain.data(), chase.place.data(),
                                                        chase.trail.data(), chase.loads);
  cu::check_launch("peak.latency");
}

}  // namespace peakline::suite

#include "peaks/bandwidth/bandwidth.hpp"
#include "peaks/link/transfer.hpp"
#include "peers/peer.hpp"

// The runtime's `copy` is each back end's own routine and nothing more.
void peakline_register(peakline::Registry& registry) {
  using peakline::Backend;
  using peakline::suite::Copy;
  for (const auto& [backend, routine] :
       {std::pair{Backend::cpu, "the C library's, on every thread"},
        {Backend::cuda, "cudaMemcpyAsync"},
        {Backend::opencl, "clEnqueueCopyBuffer"}}) {
    registry.implement<Copy>(
        peakline::suite::peer("memcpy", backend, routine),
        [](Copy& job, peakline::Stream& stream) { copy(stream, job.input, job.output); });
  }
  using peakline::suite::Transfer;
  for (const auto& [backend, routine] :
       {std::pair{Backend::cuda, "cudaMemcpyAsync"},
        {Backend::opencl, "clEnqueueWriteBuffer and clEnqueueReadBuffer"}}) {
    registry.implement<Transfer>(peakline::suite::peer("memcpy", backend, routine),
                                 std::mem_fn(&Transfer::copy_plainly));
  }
}

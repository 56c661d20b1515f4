// Calls that each do a little less than a peak counts, which its check must notice.

#include "peaks/gemm/gemm.hpp"
#include "peaks/latency/latency.hpp"
#include "peaks/link/host_triad.hpp"
#include "peaks/link/transfer.hpp"
#include "peaks/roofline/roofline.hpp"
#include "peaks/sweep/sweep.hpp"

namespace peakline::test {
namespace {

using namespace suite;

void one_pass_short(Swept& job, Stream& stream) {
  Sweep sweep = job.sweep;
  --sweep.passes;
  job.kernel(stream, sweep);
}

void one_load_short(Latency& job, Stream& stream) {
  Chase chase = job.chase;
  --chase.loads;
  job.kernel(stream, chase);
}

void one_step_short(Roofline<float>& job, Stream& stream) {
  Mix<float> mix = job.mix;
  --mix.steps;
  job.kernel(stream, mix);
}

void one_word_short(Transfer& job, Stream& stream) {
  for (const auto& [from, to] : {job.up, job.down}) {
    if (!to.empty()) {
      job.link->copy(stream, from.subspan(0, to.size() - 1), to.subspan(0, to.size() - 1));
    }
  }
}

void one_element_lost(Gemm& job, Stream& stream) {
  job.multiply(stream);
  const std::size_t size = job.product.c.size() / job.product.n / job.product.n;
  fill_bytes(stream, job.product.c.subspan(job.product.c.size() - size, size), 0);
}

void register_faults(Registry& registry) {
  for (const Backend backend : {Backend::cpu, Backend::cuda, Backend::opencl}) {
    const Implementation faulty{.name = "faulty", .backend = backend};
    registry.implement<Cache>(faulty, &one_pass_short);
    registry.implement<Texture>(faulty, &one_pass_short);
    registry.implement<Latency>(faulty, &one_load_short);
    registry.implement<Roofline<float>>(faulty, &one_step_short);
    registry.implement<Transfer>(faulty, &one_word_short);
    registry.implement<HostTriad>(faulty, [](HostTriad&, Stream&) {});
    registry.implement<Gemm>(faulty, &one_element_lost);
  }
}

}  // namespace
}  // namespace peakline::test

void peakline_register(peakline::Registry& registry) { peakline::test::register_faults(registry); }

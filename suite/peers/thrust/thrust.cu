#include <thrust/functional.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>

#include "peers/thrust/policy.cuh"
#include "reduce.hpp"
#include "scan.hpp"

namespace peakline::suite {
namespace {

template <class T>
auto prepare(Reduce<T>& job, Case& setup) {
  return [&job, allocator = KeepingAllocator(setup)](Stream& stream) mutable {
    const T* first = job.input.data();
    const auto with = [&](auto op) {
      job.on_host = thrust::reduce(allocator.policy(stream), first, first + job.input.size(),
                                   initial_value<T>(job.op), op);
    };
    switch (job.op) {
      case ReduceOp::sum: return with(::cuda::std::plus<T>{});
      case ReduceOp::min: return with(thrust::minimum<T>{});
      case ReduceOp::max: return with(thrust::maximum<T>{});
    }
  };
}

template <class T>
auto prepare(Scan<T>& job, Case& setup) {
  return [&job, allocator = KeepingAllocator(setup)](Stream& stream) mutable {
    const T* first = job.input.data();
    if (job.kind == ScanKind::inclusive) {
      thrust::inclusive_scan(allocator.policy(stream), first, first + job.input.size(),
                             job.output.data());
    } else {
      thrust::exclusive_scan(allocator.policy(stream), first, first + job.input.size(),
                             job.output.data());
    }
  };
}

}  // namespace
}  // namespace peakline::suite

void peakline_register(peakline::Registry& registry) {
  namespace suite = peakline::suite;
  const auto prepare = [](auto& job, peakline::Case& setup) { return suite::prepare(job, setup); };
  registry.prepare<suite::Reduce>(suite::thrust_peer(), suite::NumberTypes{}, prepare);
  registry.prepare<suite::Scan>(suite::thrust_peer(), suite::NumberTypes{}, prepare);
}

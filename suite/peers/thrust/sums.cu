#include <thrust/functional.h>
#include <thrust/inner_product.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/transform_reduce.h>

#include "peers/cuda_functions.cuh"
#include "peers/cuda_types.hpp"
#include "peers/thrust/module.hpp"
#include "peers/thrust/policy.cuh"
#include "reduce.hpp"
#include "scan.hpp"
#include "transform_reduce.hpp"

namespace peakline::suite {
namespace {

template <class T, class Policy>
void run_sum(Reduce<T>& job, const T* first, const T* last, const Policy& policy) {
  const auto with = [&](auto op) {
    job.on_host = thrust::reduce(policy, first, last, initial_value<T>(job.op), op);
  };
  switch (job.op) {
    case ReduceOp::sum: return with(::cuda::std::plus<T>{});
    case ReduceOp::min: return with(thrust::minimum<T>{});
    case ReduceOp::max: return with(thrust::maximum<T>{});
  }
}

template <class T, class Policy>
void run_sum(Scan<T>& job, const T* first, const T* last, const Policy& policy) {
  if (job.kind == ScanKind::inclusive) {
    thrust::inclusive_scan(policy, first, last, job.output.data());
  } else {
    thrust::exclusive_scan(policy, first, last, job.output.data());
  }
}

template <class T, class Policy>
void run_sum(TransformReduce<T>& job, const T* first, const T* last, const Policy& policy) {
  if (job.factors.empty()) {
    job.on_host = thrust::transform_reduce(policy, first, last,
                                           SquareOrMagnitude<T>{job.transform == Transform::square},
                                           T{0}, ::cuda::std::plus<T>{});
  } else {
    job.on_host = thrust::inner_product(policy, first, last, job.factors.data(), T{0});
  }
}

}  // namespace

void register_thrust_sums(Registry& registry) {
  const auto prepare = [](auto& job, Case& setup) {
    return [&job, count = peer_count(job.input.size()),
            allocator = KeepingAllocator(setup)](Stream& stream) mutable {
      run_sum(job, job.input.data(), job.input.data() + count, allocator.policy(stream));
    };
  };
  registry.prepare<Reduce>(thrust_peer(), ThrustTypes{}, prepare);
  registry.prepare<Scan>(thrust_peer(), ThrustTypes{}, prepare);
  registry.prepare<TransformReduce>(thrust_peer(), Types<std::int32_t>{}, prepare);
}

}  // namespace peakline::suite

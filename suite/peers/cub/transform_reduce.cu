#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_reduce.cuh>

#include "peers/cub/call.cuh"
#include "peers/cub/module.hpp"
#include "peers/cuda_functions.cuh"
#include "transform_reduce.hpp"

namespace peakline::suite {

void register_cub_transform_reduce([[maybe_unused]] Registry& registry) {
#if CUB_VERSION >= 200400
  const auto prepare = []<class T>(const TransformReduce<T>& job, Case& setup) {
    const auto sum_of = [&](auto items, auto transform) {
      return timed_cub_call(setup, job.input.size(),
                            [=, output = job.output.data()](void* storage, std::size_t& bytes,
                                                            int count, cudaStream_t stream) {
                              return cub::DeviceReduce::TransformReduce(
                                  storage, bytes, items, output, count, ::cuda::std::plus<>{},
                                  transform, T{0}, stream);
                            });
    };
    if (job.factors.empty()) {
      return sum_of(job.input.data(), SquareOrMagnitude<T>{job.transform == Transform::square});
    }
    return sum_of(thrust::counting_iterator<int>(0),
                  ProductAt<T>{job.input.data(), job.factors.data()});
  };
  registry.prepare<TransformReduce>(cub_peer(), CubWideTypes{}, prepare);
#endif
}

}  // namespace peakline::suite

#include <cub/device/device_reduce.cuh>

#include "arg_reduce.hpp"
#include "peers/cub/call.cuh"
#include "peers/cub/module.hpp"

namespace peakline::suite {

void register_cub_arg_reduce([[maybe_unused]] Registry& registry) {
#if CUB_VERSION >= 200800  // earlier ones write the value and the index as one pair
  registry.prepare<ArgReduce>(cub_peer(), CubTypes{}, [](const auto& job, Case& setup) {
    return timed_cub_call(
        setup, job.input.size(),
        [input = job.input.data(), value = job.value.data(), index = job.index.data(), op = job.op](
            void* storage, std::size_t& bytes, std::int64_t count, cudaStream_t stream) {
          return op == ReduceOp::min
                     ? cub::DeviceReduce::ArgMin(storage, bytes, input, value, index, count, stream)
                     : cub::DeviceReduce::ArgMax(storage, bytes, input, value, index, count,
                                                 stream);
        });
  });
#endif
}

}  // namespace peakline::suite

#include <cub/device/device_reduce.cuh>

#include "peers/cub/call.cuh"
#include "peers/cub/module.hpp"
#include "reduce.hpp"

namespace peakline::suite {
namespace {

template <class T>
std::function<void(Stream&)> prepare_reduce(const Reduce<T>& job, Case& setup) {
  const T* input = job.input.data();
  T* output = job.output.data();
  if (job.op == ReduceOp::sum) {
    return timed_cub_call(setup, job.input.size(),
                          [=](void* storage, std::size_t& bytes, int count, cudaStream_t stream) {
                            return cub::DeviceReduce::Sum(storage, bytes, as_unsigned(input),
                                                          as_unsigned(output), count, stream);
                          });
  }
  if constexpr (std::is_signed_v<T>) {
    return timed_cub_call(
        setup, job.input.size(),
        [=, op = job.op](void* storage, std::size_t& bytes, int count, cudaStream_t stream) {
          return op == ReduceOp::min
                     ? cub::DeviceReduce::Min(storage, bytes, input, output, count, stream)
                     : cub::DeviceReduce::Max(storage, bytes, input, output, count, stream);
        });
  } else {
    throw Unsupported("CUB's minimum and maximum are built for signed types");
  }
}

}  // namespace

void register_cub_reduce(Registry& registry) {
  const auto prepare = [](auto& job, Case& setup) { return prepare_reduce(job, setup); };
  registry.prepare<Reduce>(cub_peer(), CubSharedTypes{}, prepare);
}

}  // namespace peakline::suite

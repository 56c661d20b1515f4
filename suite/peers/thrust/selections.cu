#include <thrust/copy.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/iterator/counting_iterator.h>

#include "arg_reduce.hpp"
#include "compact.hpp"
#include "is_heap.hpp"
#include "peers/cuda_functions.cuh"
#include "peers/cuda_types.hpp"
#include "peers/thrust/module.hpp"
#include "peers/thrust/policy.cuh"

namespace peakline::suite {
namespace {

struct IsSet {
  __host__ __device__ bool operator()(std::uint8_t flag) const { return flag != 0; }
};

template <class T, class Policy>
std::ptrdiff_t run_selection(Compact<T>& job, std::int32_t count, const Policy& policy) {
  const T* first = job.input.data();
  T* output = job.output.data();
  if (job.flags.empty()) {
    return thrust::copy_if(policy, first, first + count, output, IsUnder<T>{job.operand}) - output;
  }
  return thrust::copy_if(policy, first, first + count, job.flags.data(), output, IsSet{}) - output;
}

template <class T, class Policy>
std::ptrdiff_t run_selection(ArgReduce<T>& job, std::int32_t count, const Policy& policy) {
  const T* first = job.input.data();
  return (job.op == ReduceOp::min ? thrust::min_element(policy, first, first + count)
                                  : thrust::max_element(policy, first, first + count)) -
         first;
}

template <class T, class Policy>
std::ptrdiff_t run_selection(IsHeap<T>& job, std::int32_t count, const Policy& policy) {
  using Index = thrust::counting_iterator<std::int32_t>;
  return *thrust::find_if(policy, Index(1), Index(count),
                          ViolatesHeap<T>{job.input.data(), job.has_predicate});
}

}  // namespace

void register_thrust_selections(Registry& registry) {
  const auto prepare = [](auto& job, Case& setup) {
    return [&job, count = peer_count(job.input.size()),
            allocator = KeepingAllocator(setup)](Stream& stream) mutable {
      job.on_host = static_cast<std::uint64_t>(run_selection(job, count, allocator.policy(stream)));
    };
  };
  registry.prepare<ArgReduce<std::int32_t>>(thrust_peer(), prepare);
  registry.prepare<IsHeap<std::int32_t>>(thrust_peer(), prepare);
  registry.prepare<Compact<std::int32_t>>(thrust_peer(), [=](auto& job, Case& setup) {
    if (job.in_place) {
      throw Unsupported("thrust::copy_if does not work in place");
    }
    return prepare(job, setup);
  });
}

}  // namespace peakline::suite

// CUB has no heap check. The fastest way to ask it is a minimum over the parents, which reads the
// whole input but needs no word with the host; Thrust's `find_if` is the peer that leaves early.

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_reduce.cuh>

#include "is_heap.hpp"
#include "peers/cub/call.cuh"
#include "peers/cub/module.hpp"

namespace peakline::suite {
namespace {

/// A parent's first violating child, or the size. No load depends on a branch.
template <class T>
struct FirstViolatingChild {
  const T* heap;
  std::uint32_t size;
  bool by_greater;

  __host__ __device__ std::uint32_t operator()(std::uint32_t parent) const {
    const std::uint32_t left = 2 * parent + 1;
    const std::uint32_t right = left + 1 < size ? left + 1 : left;
    const T top = heap[parent];
    const T left_value = heap[left];
    const T right_value = heap[right];
    const auto violates = [&](T child) { return by_greater ? top > child : top < child; };
    const std::uint32_t otherwise = violates(right_value) ? right : size;
    return violates(left_value) ? left : otherwise;
  }
};

struct Earlier {
  __host__ __device__ std::uint32_t operator()(std::uint32_t a, std::uint32_t b) const {
    return a < b ? a : b;
  }
};

}  // namespace

void register_cub_is_heap(Registry& registry) {
  registry.prepare<IsHeap>(cub_peer(), CubHeapTypes{}, []<class T>(IsHeap<T>& job, Case& setup) {
    const auto size = static_cast<std::uint32_t>(peer_count(job.input.size()));
    const auto children =
        thrust::make_transform_iterator(thrust::counting_iterator<std::uint32_t>(0),
                                        FirstViolatingChild<typename IsHeap<T>::Element>{
                                            job.input.data(), size, job.has_predicate});
    return timed_cub_call(setup, size / 2,
                          [=, length = job.length.data()](void* storage, std::size_t& bytes,
                                                          int parents, cudaStream_t stream) {
                            return cub::DeviceReduce::Reduce(storage, bytes, children, length,
                                                             parents, Earlier{}, size, stream);
                          });
  });
}

}  // namespace peakline::suite

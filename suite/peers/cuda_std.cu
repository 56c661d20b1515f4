// The parallel algorithms of CCCL's standard library.

#include <cuda/execution>
#include <cuda/std/execution>
#include <cuda/std/functional>
#include <memory>

#include "peers/cuda_types.hpp"
#include "peers/thrust/policy.cuh"

namespace peakline::suite {
namespace {

/// A KeepingAllocator as a CCCL memory resource. Its blocks serve one stream.
struct KeepingResource {
  std::shared_ptr<KeepingAllocator> kept;

  void* allocate_sync(std::size_t bytes, std::size_t /*alignment*/) const {
    return kept->allocate(static_cast<std::ptrdiff_t>(bytes));
  }

  void deallocate_sync(void* block, std::size_t bytes, std::size_t /*alignment*/) const {
    kept->deallocate(static_cast<char*>(block), bytes);
  }

  void* allocate(::cuda::stream_ref, std::size_t bytes, std::size_t alignment) const {
    return allocate_sync(bytes, alignment);
  }

  void deallocate(::cuda::stream_ref, void* block, std::size_t bytes, std::size_t alignment) const {
    deallocate_sync(block, bytes, alignment);
  }

  bool operator==(const KeepingResource&) const = default;
  [[maybe_unused]] friend void get_property(const KeepingResource&, ::cuda::mr::device_accessible) {
  }
};

template <class T>
auto prepare(IsHeap<T>& job, Case& setup) {
  return [&job, resource = KeepingResource{std::make_shared<KeepingAllocator>(setup)}](
             Stream& stream) mutable {
    const auto policy =
        ::cuda::execution::gpu.with(::cuda::get_stream, ::cuda::stream_ref(cu::handle(stream)))
            .with(::cuda::mr::get_memory_resource, resource);
    const auto* first = job.input.data();
    const auto* last = first + job.input.size();
    const auto* end = job.has_predicate
                          ? ::cuda::std::is_heap_until(policy, first, last, ::cuda::std::greater{})
                          : ::cuda::std::is_heap_until(policy, first, last);
    job.on_host = static_cast<std::uint64_t>(end - first);
  };
}

}  // namespace
}  // namespace peakline::suite

void peakline_register(peakline::Registry& registry) {
  namespace suite = peakline::suite;
  peakline::Implementation peer = suite::thrust_peer();
  peer.name = "cuda_std";
  registry.prepare<suite::IsHeap>(
      peer, suite::CubHeapTypes{},
      [](auto& job, peakline::Case& setup) { return suite::prepare(job, setup); });
}

#include <cstdint>
#include <limits>
#include <peakline/cuda/runtime.cuh>

#include "alloc/replay.hpp"
#include "peers/allocators/gauged.hpp"
#include "peers/peer.hpp"

namespace peakline::suite {
namespace {

class CudaMalloc final : public GaugedAllocator {
  [[nodiscard]] Reading read_gauge() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    cu::check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
    // Small blocks first fill the page that the case's own small buffer opened, so that page
    // counts.
    constexpr std::size_t page = std::size_t{2} << 20U;
    return {.held = total - free, .in_use = total - free - page};
  }

  Span<std::byte> obtain(std::size_t bytes) override {
    void* block = nullptr;
    cu::check(cudaMalloc(&block, bytes), "cudaMalloc");
    return cuda_span(static_cast<std::byte*>(block), bytes);
  }

  void release(void* block) override { cu::check(cudaFree(block), "cudaFree"); }
};

/// cudaMallocAsync at its best: in a pool of its own, which never gives memory back.
class CudaAsync final : public Allocator {
 public:
  CudaAsync() {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    cu::check(cudaGetDevice(&properties.location.id), "cudaGetDevice");
    cu::check(cudaMemPoolCreate(&pool_, &properties), "cudaMemPoolCreate");
    std::uint64_t everything = std::numeric_limits<std::uint64_t>::max();
    cu::check(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &everything),
              "cudaMemPoolSetAttribute");
  }

  ~CudaAsync() override { cudaMemPoolDestroy(pool_); }

  void trim(Stream& /*stream*/) override {
    cu::check(cudaMemPoolTrimTo(pool_, 0), "cudaMemPoolTrimTo");
  }

  [[nodiscard]] AllocatorStatistics statistics() const override {
    std::uint64_t peak = 0;
    cu::check(cudaMemPoolGetAttribute(pool_, cudaMemPoolAttrReservedMemHigh, &peak),
              "cudaMemPoolGetAttribute");
    return {.peak_reserved_bytes = peak};
  }

 private:
  Span<std::byte> allocate_bytes(Stream& stream, std::size_t bytes) override {
    void* block = nullptr;
    cu::check(cudaMallocFromPoolAsync(&block, bytes, pool_, cu::handle(stream)), "cudaMallocAsync");
    return cuda_span(static_cast<std::byte*>(block), bytes);
  }

  void deallocate_bytes(Stream& stream, Span<std::byte> block) override {
    cu::check(cudaFreeAsync(block.data(), cu::handle(stream)), "cudaFreeAsync");
  }

  cudaMemPool_t pool_ = nullptr;
};

template <class Peer>
void add_peer(Registry& registry, const char* name) {
  const std::string version =
      "CUDA " + dotted(CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10, 0);
  registry.prepare<Replay>(peer(name, Backend::cuda, version), [](Replay& replay, Case&) {
    return replay.through(std::make_shared<Peer>());
  });
}

}  // namespace
}  // namespace peakline::suite

void peakline_register(peakline::Registry& registry) {
  using namespace peakline::suite;
  add_peer<CudaMalloc>(registry, "cuda_malloc");
  add_peer<CudaAsync>(registry, "cuda_async");
}

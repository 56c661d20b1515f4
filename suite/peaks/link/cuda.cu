#include <peakline/cuda/runtime.cuh>

#include "peaks/link/link.hpp"

namespace peakline::suite {
namespace {

class CudaLink final : public Link {
 public:
  CudaLink() {
    cu::check(cudaGetDevice(&own_), "asking for the current GPU");
    cu::check(cudaEventCreateWithFlags(&event_, cudaEventDisableTiming), "creating an event");
  }

  ~CudaLink() override {
    cudaEventDestroy(event_);
    if (reached_ >= 0) {  // left on, it would slow every later allocation
      each_way([](int other) { cudaDeviceDisablePeerAccess(other); });
    }
  }

  std::shared_ptr<void> pin(std::size_t bytes) override {
    void* memory = nullptr;
    cu::check(cudaMallocHost(&memory, bytes), "pinning host memory");
    return {memory, cudaFreeHost};
  }

  bool reach(const Device& other) override {
    const std::string& id = other.info().id;
    const int ordinal = std::stoi(id.substr(id.find(':') + 1));
    int is_possible = 0;
    cu::check(cudaDeviceCanAccessPeer(&is_possible, own_, ordinal), "asking about another GPU");
    if (is_possible == 0) {
      return false;
    }
    reached_ = ordinal;
    bool is_enabled = true;
    each_way([&](int to) { is_enabled &= cudaDeviceEnablePeerAccess(to, 0) == cudaSuccess; });
    return is_enabled;
  }

  void copy(Stream& stream, Span<const Word> from, Span<Word> to) override {
    cu::check(cudaSetDevice(own_), "selecting the GPU");  // a new thread starts on the first
    cu::check(cudaMemcpyAsync(to.data(), from.data(), to.size_bytes(), cudaMemcpyDefault,
                              cu::handle(stream)),
              "copying memory");
  }

  void order(Stream& earlier, Stream& later) override {
    cu::check(cudaEventRecord(event_, cu::handle(earlier)), "recording an event");
    cu::check(cudaStreamWaitEvent(cu::handle(later), event_), "ordering two streams");
  }

 private:
  /// Calls `change(other)` on each of the two GPUs, and ends on our own.
  template <class Change>
  void each_way(const Change& change) const {
    cudaSetDevice(reached_);
    change(own_);
    cudaSetDevice(own_);
    change(reached_);
    static_cast<void>(cudaGetLastError());  // or the next launch would report a refusal
  }

  int own_ = 0;
  int reached_ = -1;
  cudaEvent_t event_ = nullptr;
};

}  // namespace

std::unique_ptr<Link> link_cuda() { return std::make_unique<CudaLink>(); }

}  // namespace peakline::suite

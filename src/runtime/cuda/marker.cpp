#include <peakline/cuda/runtime.cuh>

#include "runtime/cuda/stream.hpp"

namespace peakline::detail {
namespace {

bool is_finished(cudaError_t answer) {
  if (answer == cudaErrorNotReady) {
    return false;
  }
  cu::check(answer, "asking how far a stream has got");
  return true;
}

class CudaMarker final : public Marker {
 public:
  explicit CudaMarker(cudaStream_t stream) {
    cudaEvent_t event = nullptr;
    cu::check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
    event_.reset(event);
    cu::check(cudaEventRecord(event, stream), "recording an event");
  }

  bool has_passed() override { return is_finished(cudaEventQuery(event_.get())); }
  void wait() override { cu::check(cudaEventSynchronize(event_.get()), "waiting for an event"); }

  void hold(StreamImpl& other) override {
    const auto& stream = static_cast<CudaStream&>(other);
    const CurrentDevice current(stream.traits().ordinal);
    cu::check(cudaStreamWaitEvent(stream.handle(), event_.get()), "ordering two streams");
  }

 private:
  std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)> event_{nullptr, cudaEventDestroy};
};

}  // namespace

std::unique_ptr<Marker> CudaStream::mark() {
  // On another thread, that handle means another stream.
  if (handle_ == cudaStreamPerThread && thread_ != std::this_thread::get_id()) {
    return nullptr;
  }
  const CurrentDevice current(traits_.ordinal);
  if (is_captured()) {
    return nullptr;
  }
  if (is_finished(cudaStreamQuery(handle_))) {
    return std::make_unique<Marker>();
  }
  return std::make_unique<CudaMarker>(handle_);
}

}  // namespace peakline::detail

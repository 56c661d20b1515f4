#include "runtime/cuda/stream.hpp"

#include <algorithm>
#include <peakline/cuda/runtime.cuh>

namespace peakline::detail {

CurrentDevice::CurrentDevice(int ordinal) {
  cu::check(cudaGetDevice(&previous_), "asking for the current GPU");
  changed_ = previous_ != ordinal;
  if (changed_) {
    cu::check(cudaSetDevice(ordinal), "selecting the GPU");
  }
}

CurrentDevice::~CurrentDevice() {
  if (changed_) {
    cudaSetDevice(previous_);
  }
}

CudaStream::CudaStream(DeviceImpl& device, CudaTraits traits)
    : StreamImpl(device), traits_(traits), owned_(true) {
  const CurrentDevice current(traits_.ordinal);
  cu::check(cudaStreamCreateWithFlags(&handle_, cudaStreamNonBlocking), "creating a stream");
}

CudaStream::CudaStream(DeviceImpl& device, CudaTraits traits, cudaStream_t borrowed)
    : StreamImpl(device), traits_(traits), handle_(borrowed) {}

CudaStream::~CudaStream() {
  control_ = {};
  scratch_ = {};
  if (owned_) {
    cudaStreamDestroy(handle_);
  }
}

void CudaStream::synchronize() {
  const CurrentDevice current(traits_.ordinal);
  cu::check(cudaStreamSynchronize(handle_), "waiting for the stream");
}

void CudaStream::copy_bytes(const void* from, void* to, std::size_t bytes,
                            cudaMemcpyKind direction) {
  const CurrentDevice current(traits_.ordinal);
  cu::check(cudaMemcpyAsync(to, from, bytes, direction, handle_), "copying memory");
}

void CudaStream::upload(const void* from, const Bytes& to) {
  copy_bytes(from, address_of(to), to.size, cudaMemcpyHostToDevice);
  synchronize();
}

void CudaStream::download(const Bytes& from, void* to) {
  copy_bytes(address_of(from), to, from.size, cudaMemcpyDeviceToHost);
  synchronize();
}

void CudaStream::copy(const Bytes& from, const Bytes& to) {
  copy_bytes(address_of(from), address_of(to), to.size, cudaMemcpyDeviceToDevice);
}

void CudaStream::fill(const Bytes& to, std::uint8_t value) {
  const CurrentDevice current(traits_.ordinal);
  cu::check(cudaMemsetAsync(address_of(to), value, to.size, handle_), "filling memory");
}

StreamMemory CudaStream::control_block(std::size_t bytes) {
  constexpr std::size_t smallest = std::size_t{32} << 10U;
  return lend(control_, std::max(bytes, smallest), Contents::zeros);
}

StreamMemory CudaStream::scratch(std::size_t bytes) {
  return lend(scratch_, bytes, Contents::anything);
}

StreamMemory CudaStream::lend(StreamMemory& kept, std::size_t bytes, Contents contents) const {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  cu::check(cudaStreamIsCapturing(handle_, &capture), "asking whether the stream is captured");
  StreamMemory for_graph;
  StreamMemory& lent = capture == cudaStreamCaptureStatusNone ? kept : for_graph;
  if (bytes > lent.bytes) {
    lent = {};
    void* memory = nullptr;
    cu::check(cudaMallocAsync(&memory, bytes, handle_), "allocating scratch memory");
    lent = {.memory = {memory, [stream = handle_](void* used) { cudaFreeAsync(used, stream); }},
            .bytes = bytes};
    if (contents == Contents::zeros) {
      cu::check(cudaMemsetAsync(memory, 0, bytes, handle_), "clearing scratch memory");
    }
  }
  return lent;
}

}  // namespace peakline::detail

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

ControlBlock CudaStream::control_block(std::size_t bytes) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  cu::check(cudaStreamIsCapturing(handle_, &capture), "asking whether the stream is captured");
  if (capture != cudaStreamCaptureStatusNone) {
    return new_control_block(bytes);
  }
  if (bytes > control_.bytes) {
    constexpr std::size_t smallest = std::size_t{32} << 10U;
    control_ = new_control_block(std::max(bytes, smallest));
  }
  return control_;
}

ControlBlock CudaStream::new_control_block(std::size_t bytes) const {
  void* memory = nullptr;
  cu::check(cudaMallocAsync(&memory, bytes, handle_), "allocating scratch memory");
  ControlBlock block{
      .memory = {memory, [stream = handle_](void* used) { cudaFreeAsync(used, stream); }},
      .bytes = bytes};
  cu::check(cudaMemsetAsync(memory, 0, bytes, handle_), "clearing scratch memory");
  return block;
}

}  // namespace peakline::detail

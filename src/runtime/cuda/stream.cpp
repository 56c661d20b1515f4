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

bool CudaStream::is_captured() const {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  cu::check(cudaStreamIsCapturing(handle_, &capture), "asking whether the stream is captured");
  return capture != cudaStreamCaptureStatusNone;
}

Allocation CudaStream::allocate_in_order(std::size_t bytes) {
  void* memory = nullptr;
  cu::check(cudaMallocAsync(&memory, bytes, handle_), "allocating scratch memory");
  return {.bytes = {Backend::cuda, memory, 0, bytes},
          .owner = {memory, [stream = handle_](void* used) { cudaFreeAsync(used, stream); }}};
}

StreamMemory CudaStream::lend(StreamMemory& kept, std::size_t bytes, Contents contents) {
  const bool is_for_graph = is_captured();
  StreamMemory for_graph;
  StreamMemory& lent = is_for_graph ? for_graph : kept;
  if (bytes > lent.bytes) {
    lent = {};
    const Allocation block = is_for_graph ? allocate_in_order(bytes) : take_scratch(bytes, 1);
    if (contents == Contents::zeros) {
      fill(block.bytes, 0);
    }
    lent = {.memory = {block.owner, address_of(block.bytes)}, .bytes = bytes};
  }
  return lent;
}

}  // namespace peakline::detail

#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <peakline/stream.hpp>
#include <thread>

#include "runtime/backend.hpp"

namespace peakline::detail {

/// Makes a GPU current for a scope, and leaves the caller's current afterwards.
class CurrentDevice : Pinned {
 public:
  explicit CurrentDevice(int ordinal);
  ~CurrentDevice();

 private:
  int previous_ = 0;
  bool changed_;
};

/// What kernels choose their launch shapes by.
struct CudaTraits {
  int ordinal = 0;
  unsigned architecture = 0;  ///< 90 for sm_90
  unsigned multiprocessors = 0;
  std::size_t shared_bytes = 0;  ///< the most that a block can ask for
};

[[nodiscard]] const CudaTraits& cuda_traits(const Device& device);

/// Memory that a stream lends to a call. It is freed in stream order.
struct StreamMemory {
  std::shared_ptr<void> memory;
  std::size_t bytes = 0;
};

class CudaStream final : public StreamImpl {
 public:
  CudaStream(DeviceImpl& device, CudaTraits traits);
  CudaStream(DeviceImpl& device, CudaTraits traits, cudaStream_t borrowed);
  ~CudaStream() override;

  [[nodiscard]] static CudaStream& of(Stream& stream) {
    return static_cast<CudaStream&>(stream.impl());
  }

  [[nodiscard]] void* native() const override { return handle_; }
  void synchronize() override;
  void upload(const void* from, const Bytes& to) override;
  void download(const Bytes& from, void* to) override;
  void copy(const Bytes& from, const Bytes& to) override;
  void fill(const Bytes& to, std::uint8_t value) override;
  [[nodiscard]] bool is_captured() const override;
  [[nodiscard]] std::unique_ptr<Marker> mark() override;
  [[nodiscard]] Allocation allocate_in_order(std::size_t bytes) override;
  [[nodiscard]] std::size_t scratch_bytes() const override {
    return control_.bytes + scratch_.bytes;
  }

  [[nodiscard]] cudaStream_t handle() const { return handle_; }
  [[nodiscard]] const CudaTraits& traits() const { return traits_; }

  // Each gives at least `bytes`; keep it until the launches are queued. The stream's device must be
  // current. While a graph is captured it is the graph's own, which can then replay on any stream.

  /// Where one launch's blocks signal each other. It starts as zeros, and only kernels that keep to
  /// the protocol of cuda/detail/board.cuh write it.
  [[nodiscard]] StreamMemory control_block(std::size_t bytes);

  /// Uninitialised.
  [[nodiscard]] StreamMemory scratch(std::size_t bytes);

 private:
  enum class Contents : std::uint8_t { zeros, anything };

  [[nodiscard]] StreamMemory lend(StreamMemory& kept, std::size_t bytes, Contents contents);
  void release_scratch() override { control_ = scratch_ = {}; }
  void copy_bytes(const void* from, void* to, std::size_t bytes, cudaMemcpyKind direction);

  CudaTraits traits_;
  cudaStream_t handle_ = nullptr;
  bool owned_ = false;
  std::thread::id thread_ = std::this_thread::get_id();
  StreamMemory control_;
  StreamMemory scratch_;
};

}  // namespace peakline::detail

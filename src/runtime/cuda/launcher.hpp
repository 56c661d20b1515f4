#pragma once

// Launches that `<<<...>>>` cannot express: clusters, early starts and large shared memory.

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <mutex>
#include <peakline/cuda/runtime.cuh>
#include <string>
#include <tuple>
#include <type_traits>

#include "runtime/cuda/stream.hpp"

namespace peakline::detail {

enum class GridStart : std::uint8_t {
  in_order,
  early,     ///< in sm_90 code, before the last kernel ends: it must run `griddepcontrol.wait`
  together,  ///< all of its blocks at once, since they wait for each other
};

struct CudaGrid {
  std::size_t blocks = 1;
  std::size_t threads = 0;
  std::size_t shared_bytes = 0;  ///< dynamic
  std::size_t cluster_blocks = 1;
  GridStart start = GridStart::in_order;
};

/// One kernel on the current GPU. It is cheap to make, since the driver's answers are kept.
template <class... Argument>
class CudaLauncher {
 public:
  /// Errors start with `name`.
  CudaLauncher(const char* name, const CudaTraits& gpu, void (*kernel)(Argument...))
      : name_(name), gpu_(gpu), kernel_(kernel) {
    compiled_ = ask_once(std::tuple{gpu.ordinal, address()}, [&] {
      cudaFuncAttributes attributes{};
      cu::check(cudaFuncGetAttributes(&attributes, address()), name_);
      return Compiled{attributes.ptxVersion >= 90, attributes.sharedSizeBytes};
    });
  }

  /// A new GPU can be running code compiled for an old one.
  [[nodiscard]] bool has_sm_90_code() const { return compiled_.is_sm_90; }

  [[nodiscard]] std::size_t most_shared_bytes() const {
    return gpu_.shared_bytes - compiled_.static_bytes;
  }

  /// Whether the GPU, or this process's share of it, has room for one block or cluster of `grid`.
  [[nodiscard]] bool fits(const CudaGrid& grid) const {
    return grid.shared_bytes <= most_shared_bytes() &&
           (grid.cluster_blocks == 1 || clusters_at_once(grid) > 0);
  }

  [[nodiscard]] unsigned clusters_at_once(CudaGrid grid) const {
    if (!has_sm_90_code() || grid.shared_bytes > most_shared_bytes()) {
      return 0;
    }
    grid.blocks = grid.cluster_blocks;
    return ask_once(
        std::tuple{gpu_.ordinal, address(), grid.threads, grid.shared_bytes, grid.blocks}, [&] {
          cudaLaunchAttribute attributes[2]{};
          const cudaLaunchConfig_t config = prepare(nullptr, grid, attributes);
          int clusters = 0;
          if (cudaOccupancyMaxActiveClusters(&clusters, address(), &config) != cudaSuccess) {
            static_cast<void>(cudaGetLastError());  // the size is refused, which is an answer
          }
          return static_cast<unsigned>(clusters);
        });
  }

  void launch(cudaStream_t stream, const CudaGrid& grid,
              const std::type_identity_t<Argument>&... arguments) const {
    if (grid.blocks > std::numeric_limits<int>::max()) {
      throw Unsupported(std::string(name_) +
                        ": the batch is too large for one call on CUDA; split it");
    }
    cudaLaunchAttribute attributes[2]{};
    const cudaLaunchConfig_t config = prepare(stream, grid, attributes);
    cu::check(cudaLaunchKernelEx(&config, kernel_, arguments...), name_);
  }

 private:
  struct Compiled {
    bool is_sm_90 = false;
    std::size_t static_bytes = 0;
  };

  [[nodiscard]] const void* address() const { return reinterpret_cast<const void*>(kernel_); }

  /// Each place that calls it has a table of its own.
  template <class Key, class Ask>
  [[nodiscard]] static std::invoke_result_t<Ask> ask_once(const Key& key, const Ask& ask) {
    static std::mutex mutex;
    static std::map<Key, std::invoke_result_t<Ask>> answers;
    const std::scoped_lock lock(mutex);
    const auto known = answers.find(key);
    return (known != answers.end() ? known : answers.emplace(key, ask()).first)->second;
  }

  /// Not kept, since `cudaDeviceReset` undoes it.
  void opt_in(const CudaGrid& grid) const {
    constexpr std::size_t portable_bytes = 48 << 10U;
    constexpr std::size_t portable_blocks = 8;
    if (grid.shared_bytes + compiled_.static_bytes > portable_bytes) {
      // Always the most, so that host threads cannot undo each other's setting.
      cu::check(cudaFuncSetAttribute(address(), cudaFuncAttributeMaxDynamicSharedMemorySize,
                                     static_cast<int>(most_shared_bytes())),
                name_);
    }
    if (grid.cluster_blocks > portable_blocks) {
      cu::check(cudaFuncSetAttribute(address(), cudaFuncAttributeNonPortableClusterSizeAllowed, 1),
                name_);
    }
  }

  /// The result points to `attributes`.
  [[nodiscard]] cudaLaunchConfig_t prepare(cudaStream_t stream, const CudaGrid& grid,
                                           cudaLaunchAttribute (&attributes)[2]) const {
    opt_in(grid);
    unsigned count = 0;
    if (grid.start == GridStart::together) {
      attributes[count].id = cudaLaunchAttributeCooperative;
      attributes[count++].val.cooperative = 1;
    } else if (grid.start == GridStart::early && has_sm_90_code()) {
      attributes[count].id = cudaLaunchAttributeProgrammaticStreamSerialization;
      attributes[count++].val.programmaticStreamSerializationAllowed = 1;
    }
    if (grid.cluster_blocks > 1) {
      attributes[count].id = cudaLaunchAttributeClusterDimension;
      attributes[count++].val.clusterDim = {static_cast<unsigned>(grid.cluster_blocks), 1, 1};
    }
    return {.gridDim = dim3(static_cast<unsigned>(grid.blocks)),
            .blockDim = dim3(static_cast<unsigned>(grid.threads)),
            .dynamicSmemBytes = grid.shared_bytes,
            .stream = stream,
            .attrs = attributes,
            .numAttrs = count};
  }

  const char* name_;
  CudaTraits gpu_;
  void (*kernel_)(Argument...);
  Compiled compiled_;
};

}  // namespace peakline::detail

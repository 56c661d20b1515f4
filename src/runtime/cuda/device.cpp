#include <cuda_runtime.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <peakline/cuda/runtime.cuh>

#include "runtime/backend.hpp"
#include "runtime/cuda/address_space.hpp"
#include "runtime/cuda/stream.hpp"
#include "runtime/nvidia.hpp"

namespace peakline::detail {
namespace {

unsigned attribute(cudaDeviceAttr which, int ordinal) {
  int value = 0;
  cu::check(cudaDeviceGetAttribute(&value, which, ordinal), "reading a GPU attribute");
  return static_cast<unsigned>(value);
}

class CudaDevice final : public DeviceImpl {
 public:
  CudaDevice(const DeviceInfo& info, int ordinal)
      : DeviceImpl(info),
        traits_{.ordinal = ordinal,
                .architecture = 10 * attribute(cudaDevAttrComputeCapabilityMajor, ordinal) +
                                attribute(cudaDevAttrComputeCapabilityMinor, ordinal),
                .multiprocessors = info.compute_units,
                .shared_bytes = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, ordinal)} {
    constexpr unsigned oldest = 75;
    if (traits_.architecture < oldest) {
      throw Unsupported(fmt::format("{} is {}; the CUDA back end needs sm_{} or later", info.id,
                                    info.architecture, oldest));
    }
  }

  std::shared_ptr<void> allocate(std::size_t bytes) override {
    const CurrentDevice current(traits_.ordinal);
    void* memory = nullptr;
    try {
      cu::check(cudaMalloc(&memory, bytes), "allocating memory");
    } catch (const OutOfMemory&) {
      throw_gpu_out_of_memory(info(), bytes);
    }
    return {memory, cudaFree};
  }

  std::shared_ptr<AddressSpace> reserve_addresses(std::size_t bytes) override {
    return reserve_gpu_addresses(info(), traits_.ordinal, bytes);
  }

  std::unique_ptr<StreamImpl> create_stream() override {
    return std::make_unique<CudaStream>(*this, traits_);
  }

  std::unique_ptr<StreamImpl> borrow_stream(void* native) override {
    return std::make_unique<CudaStream>(*this, traits_, static_cast<cudaStream_t>(native));
  }

  [[nodiscard]] const CudaTraits& traits() const { return traits_; }

 private:
  CudaTraits traits_;
};

std::string cuda_version(int packed) {
  return fmt::format("CUDA {}.{}", packed / 1000, packed % 1000 / 10);
}

DeviceInfo describe_gpu(int ordinal, int driver_version) {
  cudaDeviceProp properties{};
  cu::check(cudaGetDeviceProperties(&properties, ordinal), "reading the GPU's properties");
  DeviceInfo info;
  info.id = fmt::format("cuda:{}", ordinal);
  info.backend = Backend::cuda;
  info.name = properties.name;
  const std::string release = NvmlDevice::driver_version();
  info.driver = (release.empty() ? "" : release + ", ") + cuda_version(driver_version);
  info.uuid = nvidia_uuid(std::bit_cast<std::array<unsigned char, 16>>(properties.uuid));
  info.compute_units = static_cast<unsigned>(properties.multiProcessorCount);
  info.memory_bytes = properties.totalGlobalMem;
  info.largest_buffer_bytes = properties.totalGlobalMem;
  info.cache_bytes = static_cast<std::size_t>(properties.l2CacheSize);
  info.boost_clock_hz = 1e3 * attribute(cudaDevAttrClockRate, ordinal);
  info.memory_clock_hz = 1e3 * attribute(cudaDevAttrMemoryClockRate, ordinal);
  // CUDA gives the advertised boost clock, which many cards run above.
  if (const auto nvml = NvmlDevice::find(info.uuid)) {
    info.boost_clock_hz = std::max(info.boost_clock_hz, nvml->boost_clock_hz());
  }
  info.has_f16 = true;
  info.has_f64 = true;
  rate_nvidia_gpu(info, static_cast<unsigned>(properties.major),
                  static_cast<unsigned>(properties.minor),
                  static_cast<unsigned>(properties.memoryBusWidth));
  return info;
}

std::vector<DeviceInfo> find_gpus() {
  int driver_version = 0;
  cudaDriverGetVersion(&driver_version);
  if (driver_version == 0) {
    throw Unsupported("no NVIDIA driver is installed");
  }
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    throw Unsupported(fmt::format("the NVIDIA driver supports {}, and this build needs {}",
                                  cuda_version(driver_version), cuda_version(CUDART_VERSION)));
  }
  cu::check(status, "starting CUDA");
  std::vector<DeviceInfo> gpus;
  gpus.reserve(static_cast<std::size_t>(count));
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    gpus.push_back(describe_gpu(ordinal, driver_version));
  }
  return gpus;
}

}  // namespace

const CudaTraits& cuda_traits(const Device& device) {
  return static_cast<const CudaDevice&>(device.impl()).traits();
}

Driver cuda_driver() {
  return {.find = find_gpus,
          .open = [](const DeviceInfo& info, std::size_t index) -> std::unique_ptr<DeviceImpl> {
            return std::make_unique<CudaDevice>(info, static_cast<int>(index));
          }};
}

}  // namespace peakline::detail

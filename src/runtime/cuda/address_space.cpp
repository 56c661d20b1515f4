#include "runtime/cuda/address_space.hpp"

#include <cuda.h>
#include <fmt/format.h>

#include <bit>
#include <peakline/detail/shared_library.hpp>
#include <peakline/error.hpp>

#include "runtime/cuda/stream.hpp"

namespace peakline::detail {
namespace {

/// The driver is not linked, so that the library loads without one. Every driver that the CUDA
/// runtime accepts has these functions.
const SharedLibrary& nvidia_driver() {
  static const SharedLibrary driver("the NVIDIA driver", {"libcuda.so.1"});
  return driver;
}

#define PEAKLINE_DRIVER(name) PEAKLINE_FUNCTION_OF(nvidia_driver(), name)

CUmemAllocationProp memory_on(int ordinal) {
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  properties.location.id = ordinal;
  return properties;
}

class GpuAddressSpace final : public AddressSpace {
 public:
  GpuAddressSpace(const DeviceInfo& device, int ordinal, CUdeviceptr base, std::size_t size)
      : AddressSpace(std::bit_cast<void*>(base), size), device_(&device), ordinal_(ordinal) {}
  ~GpuAddressSpace() override { free_addresses_(std::bit_cast<CUdeviceptr>(base()), size()); }

  std::shared_ptr<void> back(std::size_t offset, std::size_t bytes) override {
    const CurrentDevice current(ordinal_);
    const CUmemAllocationProp properties = memory_on(ordinal_);
    const CUdeviceptr start = std::bit_cast<CUdeviceptr>(base()) + offset;
    CUmemGenericAllocationHandle memory = 0;
    check(PEAKLINE_DRIVER(cuMemCreate)(&memory, bytes, &properties, 0), bytes);
    const CUresult mapped = PEAKLINE_DRIVER(cuMemMap)(start, bytes, 0, memory, 0);
    PEAKLINE_DRIVER(cuMemRelease)(memory);  // it now lasts as long as the mapping
    check(mapped, bytes);
    std::shared_ptr<void> owner(std::bit_cast<void*>(start),
                                [space = shared_from_this(), unmap = PEAKLINE_DRIVER(cuMemUnmap),
                                 start, bytes](void*) { unmap(start, bytes); });
    const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    check(PEAKLINE_DRIVER(cuMemSetAccess)(start, bytes, &access, 1), bytes);
    return owner;
  }

 private:
  void check(CUresult status, std::size_t bytes) const {
    if (status == CUDA_ERROR_OUT_OF_MEMORY) {
      throw_gpu_out_of_memory(*device_, bytes);
    }
    if (status != CUDA_SUCCESS) {
      const char* reason = "an unknown error";
      PEAKLINE_DRIVER(cuGetErrorString)(status, &reason);
      throw DeviceError(fmt::format("mapping memory: {}", reason == nullptr ? "" : reason));
    }
  }

  const DeviceInfo* device_;
  int ordinal_;
  decltype(cuMemAddressFree)* free_addresses_ = PEAKLINE_DRIVER(cuMemAddressFree);
};

}  // namespace

std::shared_ptr<AddressSpace> reserve_gpu_addresses(const DeviceInfo& device, int ordinal,
                                                    std::size_t bytes) {
  const CurrentDevice current(ordinal);
  const CUmemAllocationProp properties = memory_on(ordinal);
  int is_supported = 0;
  PEAKLINE_DRIVER(cuDeviceGetAttribute)
  (&is_supported, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, ordinal);
  std::size_t page = 0;
  CUdeviceptr base = 0;
  if (is_supported == 0 ||
      PEAKLINE_DRIVER(cuMemGetAllocationGranularity)(
          &page, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM) != CUDA_SUCCESS ||
      AddressSpace::page % page != 0 ||
      PEAKLINE_DRIVER(cuMemAddressReserve)(&base, bytes, AddressSpace::page, 0, 0) !=
          CUDA_SUCCESS) {
    return nullptr;
  }
  return std::make_shared<GpuAddressSpace>(device, ordinal, base, bytes);
}

void throw_gpu_out_of_memory(const DeviceInfo& device, std::size_t wanted_bytes) {
  std::size_t free = 0;
  std::size_t total = 0;
  cudaMemGetInfo(&free, &total);
  throw_out_of_memory(device, static_cast<double>(wanted_bytes), free);
}

}  // namespace peakline::detail

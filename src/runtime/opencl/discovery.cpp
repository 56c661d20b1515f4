#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <peakline/cpu.hpp>
#include <peakline/error.hpp>

#include "runtime/backend.hpp"
#include "runtime/cpu/topology.hpp"
#include "runtime/nvidia.hpp"
#include "runtime/opencl/device.hpp"

namespace peakline::detail {
namespace {

// From cl_khr_device_uuid and cl_nv_device_attribute_query, which old headers lack.
constexpr cl_device_info device_uuid = 0x106A;
constexpr cl_device_info nvidia_major = 0x4000;
constexpr cl_device_info nvidia_minor = 0x4001;

template <class T>
T property(cl_device_id device, cl_device_info what) {
  return query_cl<T>(clGetDeviceInfo, device, what);
}

/// Calls a clGet...IDs function. One that fails lists nothing, so a broken driver hides no other.
template <class Id, class Get, class... Arguments>
std::vector<Id> list_ids(Get get, Arguments... arguments) {
  cl_uint count = 0;
  if (get(arguments..., 0, nullptr, &count) != CL_SUCCESS || count == 0) {
    return {};
  }
  std::vector<Id> ids(count);
  return get(arguments..., count, ids.data(), nullptr) == CL_SUCCESS ? ids : std::vector<Id>{};
}

bool is_cpu(cl_device_id device) {
  return (property<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
}

/// GPUs come first, so that opencl:0 does not depend on the order in which drivers load.
std::vector<cl_device_id> device_ids() {
  static const std::vector<cl_device_id> ids = [] {
    // PoCL would start a thread for every core of the machine, whatever this process is allowed.
    setenv("POCL_MAX_PTHREAD_COUNT", std::to_string(cpu::thread_count()).c_str(), 0);
    std::vector<cl_device_id> found;
    for (cl_platform_id platform : list_ids<cl_platform_id>(clGetPlatformIDs)) {
      const auto own =
          list_ids<cl_device_id>(clGetDeviceIDs, platform, cl_device_type{CL_DEVICE_TYPE_ALL});
      found.insert(found.end(), own.begin(), own.end());
    }
    std::ranges::stable_sort(found, {}, is_cpu);
    return found;
  }();
  return ids;
}

void describe_nvidia(cl_device_id device, DeviceInfo& info) {
  using Uuid = std::array<unsigned char, 16>;
  if (const auto uuid = property<Uuid>(device, device_uuid); uuid != Uuid{}) {
    info.uuid = nvidia_uuid(uuid);
  }
  unsigned bus_bits = 0;
  if (const auto nvml = NvmlDevice::find(info.uuid)) {
    info.boost_clock_hz = std::max(info.boost_clock_hz, nvml->boost_clock_hz());
    info.memory_clock_hz = nvml->memory_clock_hz();
    bus_bits = nvml->bus_bits();
  }
  rate_nvidia_gpu(info, property<cl_uint>(device, nvidia_major),
                  property<cl_uint>(device, nvidia_minor), bus_bits);
  // This driver reports the L1 caches as its global cache; CUDA knows the L2.
  info.cache_bytes = 0;
  for (const DeviceInfo& twin : find_devices(Backend::cuda).devices) {
    if (twin.uuid == info.uuid) {
      info.cache_bytes = twin.cache_bytes;
    }
  }
}

DeviceInfo describe(cl_device_id device, std::size_t index) {
  const auto extensions = property<std::string>(device, CL_DEVICE_EXTENSIONS);
  const auto has = [&](const char* extension) {
    return extensions.find(extension) != std::string::npos;
  };
  DeviceInfo info;
  info.id = fmt::format("opencl:{}", index);
  info.backend = Backend::opencl;
  info.is_cpu = is_cpu(device);
  info.name = property<std::string>(device, CL_DEVICE_NAME);
  info.driver =
      query_cl<std::string>(clGetPlatformInfo, property<cl_platform_id>(device, CL_DEVICE_PLATFORM),
                            cl_platform_info{CL_PLATFORM_NAME}) +
      ' ' + property<std::string>(device, CL_DRIVER_VERSION);
  info.compute_units = property<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS);
  info.memory_bytes = property<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE);
  info.largest_buffer_bytes = property<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  info.boost_clock_hz = 1e6 * property<cl_uint>(device, CL_DEVICE_MAX_CLOCK_FREQUENCY);
  info.has_f16 = has("cl_khr_fp16");
  info.has_f64 = has("cl_khr_fp64");
  if (info.is_cpu) {
    info.vector_bytes =
        property<cl_uint>(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) * sizeof(float);
    info.cache_bytes = topology().caches.empty() ? 0 : topology().caches.back().reachable_bytes;
  } else if (has("cl_nv_device_attribute_query")) {
    describe_nvidia(device, info);
  }
  return info;
}

std::vector<DeviceInfo> find_all() {
  std::vector<DeviceInfo> devices;
  for (cl_device_id device : device_ids()) {
    devices.push_back(describe(device, devices.size()));
  }
  if (devices.empty()) {
    throw Unsupported(list_ids<cl_platform_id>(clGetPlatformIDs).empty()
                          ? "no OpenCL driver is installed (pocl-opencl-icd is one for CPUs)"
                          : "the installed OpenCL drivers found no device");
  }
  return devices;
}

std::unique_ptr<DeviceImpl> open_one(const DeviceInfo& info, std::size_t index) {
  cl_device_id id = device_ids().at(index);
  require_opencl_1_2(info.id, property<std::string>(id, CL_DEVICE_VERSION));
  // Without this the choice of platform is the loader's.
  const std::array<cl_context_properties, 3> platform{
      CL_CONTEXT_PLATFORM, property<cl_context_properties>(id, CL_DEVICE_PLATFORM), 0};
  ClContext context(
      create_cl("creating a context", clCreateContext, platform.data(), 1U, &id, nullptr, nullptr));
  return std::make_unique<OpenClDevice>(info, id, std::move(context));
}

}  // namespace

Driver opencl_driver() { return {.find = find_all, .open = open_one}; }

}  // namespace peakline::detail

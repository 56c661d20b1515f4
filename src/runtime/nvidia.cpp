#include "runtime/nvidia.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>

namespace peakline::detail {
namespace {

/// Fused multiply-adds per clock per multiprocessor, without the matrix units.
struct Throughput {
  unsigned architecture, f16, f32, f64;
};

constexpr auto throughputs = std::to_array<Throughput>({
    {75, 128, 64, 2},
    {80, 256, 64, 32},
    {86, 128, 128, 2},
    {89, 128, 128, 2},
    {90, 256, 128, 64},
    {100, 128, 128, 64},
    {120, 128, 128, 2},
});

// Some toolkits have no nvml.h, so the few constants needed are stated here.
constexpr int nvml_clock_sm = 1;
constexpr int nvml_clock_memory = 2;
constexpr unsigned long long power_cap = 0x4;
constexpr unsigned long long hardware_slowdown = 0x8;
constexpr unsigned long long software_thermal = 0x20;
constexpr unsigned long long hardware_thermal = 0x40;
constexpr unsigned long long power_brake = 0x80;

template <class... Arguments>
bool call_in(void* library, const char* name, Arguments... arguments) {
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  return function != nullptr &&
         reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

void* nvml_library() {
  static void* const library = [] {
    void* loaded = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL);
    return call_in(loaded, "nvmlInit_v2") ? loaded : nullptr;
  }();
  return library;
}

template <class... Arguments>
bool nvml(const char* name, Arguments... arguments) {
  return call_in(nvml_library(), name, arguments...);
}

double highest_clock_hz(void* device, int clock) {
  unsigned megahertz = 0;
  return nvml("nvmlDeviceGetMaxClockInfo", device, clock, &megahertz) ? 1e6 * megahertz : 0;
}

}  // namespace

std::string nvidia_uuid(const std::array<unsigned char, 16>& bytes) {
  std::string text = "GPU";
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const bool starts_group = i == 0 || (i >= 4 && i <= 10 && i % 2 == 0);
    text += fmt::format("{}{:02x}", starts_group ? "-" : "", bytes[i]);
  }
  return text;
}

void rate_nvidia_gpu(DeviceInfo& info, unsigned major, unsigned minor, unsigned bus_bits) {
  const unsigned architecture = major * 10 + minor;
  info.architecture = fmt::format("sm_{}", architecture);
  info.rated.bytes_per_second = 2 * info.memory_clock_hz * bus_bits / 8;  // two transfers a clock
  const auto* known = std::ranges::find(throughputs, architecture, &Throughput::architecture);
  if (known != throughputs.end()) {
    const double flops_per_lane = 2 * info.boost_clock_hz * info.compute_units;
    info.rated.f16_flops = flops_per_lane * known->f16;
    info.rated.f32_flops = flops_per_lane * known->f32;
    info.rated.f64_flops = flops_per_lane * known->f64;
  }
}

std::optional<NvmlDevice> NvmlDevice::find(const std::string& uuid) {
  void* handle = nullptr;
  if (uuid.starts_with("GPU-") && nvml("nvmlDeviceGetHandleByUUID", uuid.c_str(), &handle)) {
    return NvmlDevice(handle);
  }
  return std::nullopt;
}

std::string NvmlDevice::driver_version() {
  std::array<char, 96> text{};
  nvml("nvmlSystemGetDriverVersion", text.data(), static_cast<unsigned>(text.size()));
  return text.data();
}

double NvmlDevice::boost_clock_hz() const { return highest_clock_hz(handle_, nvml_clock_sm); }
double NvmlDevice::memory_clock_hz() const { return highest_clock_hz(handle_, nvml_clock_memory); }

unsigned NvmlDevice::bus_bits() const {
  unsigned bits = 0;
  nvml("nvmlDeviceGetMemoryBusWidth", handle_, &bits);
  return bits;
}

bool NvmlDevice::is_throttled() const {
  unsigned long long reasons = 0;
  if (!nvml("nvmlDeviceGetCurrentClocksEventReasons", handle_, &reasons)) {
    nvml("nvmlDeviceGetCurrentClocksThrottleReasons", handle_, &reasons);  // before driver 535
  }
  return (reasons &
          (power_cap | hardware_slowdown | software_thermal | hardware_thermal | power_brake)) != 0;
}

}  // namespace peakline::detail

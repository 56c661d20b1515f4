#include "runtime/nvidia.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <peakline/error.hpp>
#include <utility>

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
constexpr int nvml_die_temperature = 0;
constexpr int nvml_corrected = 0;
constexpr int nvml_uncorrected = 1;
constexpr int nvml_since_driver_load = 0;
constexpr int nvml_success = 0;
constexpr int nvml_function_not_found = 13;
constexpr int nvml_insufficient_size = 7;

constexpr auto nvml_throttle_bits = std::to_array<std::pair<std::uint64_t, const char*>>({
    {0x4, "power_cap"},
    {0x8, "hardware_slowdown"},
    {0x20 | 0x40, "thermal"},
    {0x80, "power_brake"},
});

template <class... Arguments>
int call_nvml(const SharedLibrary* nvml, const char* name, Arguments... arguments) {
  auto* const function = nvml != nullptr ? nvml->function_if_any<int(Arguments...)>(name) : nullptr;
  return function != nullptr ? function(arguments...) : nvml_function_not_found;
}

/// Null where there is no driver.
const SharedLibrary* drivers_nvml() {
  static const SharedLibrary* const started = []() -> const SharedLibrary* {
    try {
      static const SharedLibrary nvml("NVML", {"libnvidia-ml.so.1"});
      return call_nvml(&nvml, "nvmlInit_v2") == nvml_success ? &nvml : nullptr;
    } catch (const Unsupported&) {
      return nullptr;
    }
  }();
  return started;
}

NvmlDevice::Reading hertz_of(std::optional<unsigned> megahertz) {
  return megahertz ? NvmlDevice::Reading(std::int64_t{1'000'000} * *megahertz) : std::nullopt;
}

NvmlDevice::Reading watts_of(std::optional<unsigned> milliwatts) {
  return milliwatts ? NvmlDevice::Reading(*milliwatts / 1000) : std::nullopt;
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
  return uuid.starts_with("GPU-") ? find(uuid, drivers_nvml()) : std::nullopt;
}

std::optional<NvmlDevice> NvmlDevice::find(const std::string& uuid, const SharedLibrary* nvml) {
  void* handle = nullptr;
  if (call_nvml(nvml, "nvmlDeviceGetHandleByUUID", uuid.c_str(), &handle) != nvml_success) {
    return std::nullopt;
  }
  return NvmlDevice(nvml, handle);
}

std::string NvmlDevice::driver_version() {
  std::array<char, 96> text{};
  call_nvml(drivers_nvml(), "nvmlSystemGetDriverVersion", text.data(),
            static_cast<unsigned>(text.size()));
  return text.data();
}

template <class Number, class... Arguments>
std::optional<Number> NvmlDevice::read(const char* function, Arguments... arguments) const {
  Number value = 0;
  const int status = call_nvml(nvml_, function, handle_, arguments..., &value);
  return status == nvml_success ? std::optional(value) : std::nullopt;
}

double NvmlDevice::boost_clock_hz() const {
  return 1e6 * read<unsigned>("nvmlDeviceGetMaxClockInfo", nvml_clock_sm).value_or(0);
}

double NvmlDevice::memory_clock_hz() const {
  return 1e6 * read<unsigned>("nvmlDeviceGetMaxClockInfo", nvml_clock_memory).value_or(0);
}

unsigned NvmlDevice::bus_bits() const {
  return read<unsigned>("nvmlDeviceGetMemoryBusWidth").value_or(0);
}

NvmlDevice::Reading NvmlDevice::pcie_lanes() const {
  return read<unsigned>("nvmlDeviceGetCurrPcieLinkWidth");
}

NvmlDevice::Reading NvmlDevice::pcie_most_lanes() const {
  return read<unsigned>("nvmlDeviceGetMaxPcieLinkWidth");
}

NvmlDevice::Reading NvmlDevice::power_limit_watts() const {
  return watts_of(read<unsigned>("nvmlDeviceGetEnforcedPowerLimit"));
}

NvmlDevice::Reading NvmlDevice::default_power_limit_watts() const {
  return watts_of(read<unsigned>("nvmlDeviceGetPowerManagementDefaultLimit"));
}

NvmlDevice::Reading NvmlDevice::present_core_clock_hz() const {
  return hertz_of(read<unsigned>("nvmlDeviceGetClockInfo", nvml_clock_sm));
}

NvmlDevice::Reading NvmlDevice::present_memory_clock_hz() const {
  return hertz_of(read<unsigned>("nvmlDeviceGetClockInfo", nvml_clock_memory));
}

NvmlDevice::Reading NvmlDevice::celsius() const {
  return read<unsigned>("nvmlDeviceGetTemperature", nvml_die_temperature);
}

NvmlDevice::Reading NvmlDevice::compute_processes() const {
  unsigned count = 0;
  void* const no_room = nullptr;  // so only the count comes back
  const int status =
      call_nvml(nvml_, "nvmlDeviceGetComputeRunningProcesses_v3", handle_, &count, no_room);
  return status == nvml_success || status == nvml_insufficient_size ? Reading(count) : std::nullopt;
}

std::optional<std::uint64_t> NvmlDevice::millijoules() const {
  return read<std::uint64_t>("nvmlDeviceGetTotalEnergyConsumption");
}

NvmlDevice::Reading NvmlDevice::corrected_errors() const {
  return read<std::int64_t>("nvmlDeviceGetTotalEccErrors", nvml_corrected, nvml_since_driver_load);
}

NvmlDevice::Reading NvmlDevice::uncorrected_errors() const {
  return read<std::int64_t>("nvmlDeviceGetTotalEccErrors", nvml_uncorrected,
                            nvml_since_driver_load);
}

std::vector<std::string> NvmlDevice::throttle_reasons() const {
  auto raised = read<std::uint64_t>("nvmlDeviceGetCurrentClocksEventReasons");
  if (!raised) {
    raised = read<std::uint64_t>("nvmlDeviceGetCurrentClocksThrottleReasons");  // before driver 535
  }
  std::vector<std::string> reasons;
  for (const auto& [bits, name] : nvml_throttle_bits) {
    if ((raised.value_or(0) & bits) != 0) {
      reasons.emplace_back(name);
    }
  }
  return reasons;
}

}  // namespace peakline::detail

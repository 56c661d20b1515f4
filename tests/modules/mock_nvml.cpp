// Stands in for NVIDIA's NVML. A function is unsupported until a test gives it a value.

#include <cstdint>
#include <map>
#include <string>

namespace {

constexpr int not_supported = 3;
constexpr int not_found = 6;
constexpr int insufficient_size = 7;

std::map<std::string, std::uint64_t>& mock_values() {
  static std::map<std::string, std::uint64_t> values;
  return values;
}

template <class Number>
int answer(const std::string& name, Number* value) {
  const auto found = mock_values().find(name);
  if (found == mock_values().end()) {
    return not_supported;
  }
  *value = static_cast<Number>(found->second);
  return 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): NVML's names
extern "C" {

void mock_set(const char* name, std::uint64_t value) { mock_values()[name] = value; }
void mock_clear() { mock_values().clear(); }

int nvmlDeviceGetHandleByUUID(const char* uuid, void** device) {
  *device = &mock_values();
  return std::string(uuid) == "GPU-mock" ? 0 : not_found;
}

int nvmlDeviceGetTotalEnergyConsumption(void*, std::uint64_t* value) {
  return answer("millijoules", value);
}

int nvmlDeviceGetClockInfo(void*, int clock, unsigned* value) {
  return answer(clock == 1 ? "core_mhz" : "memory_mhz", value);
}

int nvmlDeviceGetTemperature(void*, int, unsigned* value) { return answer("celsius", value); }

/// Only the name that drivers before 535 have.
int nvmlDeviceGetCurrentClocksThrottleReasons(void*, std::uint64_t* value) {
  return answer("reasons", value);
}

int nvmlDeviceGetTotalEccErrors(void*, int kind, int, std::uint64_t* value) {
  return answer(kind == 0 ? "corrected" : "uncorrected", value);
}

int nvmlDeviceGetComputeRunningProcesses_v3(void*, unsigned* count, void*) {
  const int status = answer("processes", count);
  return status == 0 && *count > 0 ? insufficient_size : status;
}

int nvmlDeviceGetCurrPcieLinkWidth(void*, unsigned* value) { return answer("lanes", value); }
int nvmlDeviceGetMaxPcieLinkWidth(void*, unsigned* value) { return answer("most_lanes", value); }
int nvmlDeviceGetEnforcedPowerLimit(void*, unsigned* value) { return answer("milliwatts", value); }
}
// NOLINTEND(readability-identifier-naming)

#pragma once

// What is known of an NVIDIA GPU whichever back end reaches it.

#include <array>
#include <cstdint>
#include <optional>
#include <peakline/detail/shared_library.hpp>
#include <peakline/device.hpp>
#include <string>
#include <vector>

namespace peakline::detail {

/// "GPU-xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx", as NVML and nvidia-smi write it.
[[nodiscard]] std::string nvidia_uuid(const std::array<unsigned char, 16>& bytes);

/// Sets the architecture and the rated peaks from `compute_units` and the clocks.
/// An architecture that is not in the table gets no rated arithmetic.
void rate_nvidia_gpu(DeviceInfo& info, unsigned major, unsigned minor, unsigned bus_bits);

/// One GPU in NVML, which is loaded at run time.
class NvmlDevice {
 public:
  /// Empty if it cannot be read.
  using Reading = std::optional<std::int64_t>;

  [[nodiscard]] static std::optional<NvmlDevice> find(const std::string& uuid);

  /// In a library that stands in for the driver's, and outlives the device.
  [[nodiscard]] static std::optional<NvmlDevice> find(const std::string& uuid,
                                                      const SharedLibrary* nvml);

  /// Empty without NVML.
  [[nodiscard]] static std::string driver_version();

  /// These three are zero if they cannot be read.
  [[nodiscard]] double boost_clock_hz() const;
  [[nodiscard]] double memory_clock_hz() const;
  [[nodiscard]] unsigned bus_bits() const;

  [[nodiscard]] Reading pcie_lanes() const;
  [[nodiscard]] Reading pcie_most_lanes() const;
  [[nodiscard]] Reading power_limit_watts() const;
  [[nodiscard]] Reading default_power_limit_watts() const;

  [[nodiscard]] Reading present_core_clock_hz() const;
  [[nodiscard]] Reading present_memory_clock_hz() const;
  [[nodiscard]] Reading celsius() const;
  [[nodiscard]] Reading compute_processes() const;

  /// These three count from when the driver was loaded.
  [[nodiscard]] std::optional<std::uint64_t> millijoules() const;
  [[nodiscard]] Reading corrected_errors() const;
  [[nodiscard]] Reading uncorrected_errors() const;

  /// What is holding the clocks down now, of power and heat.
  [[nodiscard]] std::vector<std::string> throttle_reasons() const;

 private:
  NvmlDevice(const SharedLibrary* nvml, void* handle) : nvml_(nvml), handle_(handle) {}

  template <class Number, class... Arguments>
  [[nodiscard]] std::optional<Number> read(const char* function, Arguments... arguments) const;

  const SharedLibrary* nvml_;
  void* handle_;
};

}  // namespace peakline::detail

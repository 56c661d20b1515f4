#pragma once

// What is known of an NVIDIA GPU whichever back end reaches it.

#include <array>
#include <optional>
#include <peakline/device.hpp>
#include <string>

namespace peakline::detail {

/// "GPU-xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx", as NVML and nvidia-smi write it.
[[nodiscard]] std::string nvidia_uuid(const std::array<unsigned char, 16>& bytes);

/// Sets the architecture and the rated peaks from `compute_units` and the clocks.
/// An architecture that is not in the table gets no rated arithmetic.
void rate_nvidia_gpu(DeviceInfo& info, unsigned major, unsigned minor, unsigned bus_bits);

/// One GPU in NVML, which is loaded at run time. What cannot be read is zero.
class NvmlDevice {
 public:
  [[nodiscard]] static std::optional<NvmlDevice> find(const std::string& uuid);

  /// Empty without NVML.
  [[nodiscard]] static std::string driver_version();

  [[nodiscard]] double boost_clock_hz() const;
  [[nodiscard]] double memory_clock_hz() const;
  [[nodiscard]] unsigned bus_bits() const;

  /// Whether power or heat is holding the clocks down now.
  [[nodiscard]] bool is_throttled() const;

 private:
  explicit NvmlDevice(void* handle) : handle_(handle) {}

  void* handle_;
};

}  // namespace peakline::detail

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace peakline {

namespace detail {
class DeviceImpl;
}

enum class Backend : std::uint8_t { cpu, cuda, opencl, vulkan };

/// "cpu", "cuda", "opencl" or "vulkan": the first part of a device id.
[[nodiscard]] std::string_view name_of(Backend backend);

/// What the hardware could do at its boost clock. Zero means unknown.
struct RatedPeaks {
  double bytes_per_second = 0;
  double f16_flops = 0;
  double f32_flops = 0;
  double f64_flops = 0;
};

/// Whether a device has hardware that traverses trees and tests triangles.
enum class RayCores : std::uint8_t { unknown, no, yes };

/// What a device says of itself. An empty string or a zero means unknown.
struct DeviceInfo {
  std::string id;  ///< "cpu", "cuda:N", "opencl:N" or "vulkan:N"
  Backend backend = Backend::cpu;
  bool is_cpu = false;  ///< true of an OpenCL or Vulkan device that is a CPU too
  std::string name;
  std::string architecture;  ///< "sm_90", or the CPU's vector instruction set
  std::string driver;
  std::string uuid;
  unsigned compute_units = 0;    ///< multiprocessors, or the threads that this process may run
  unsigned vector_bytes = 0;     ///< the width of a CPU's vector registers
  std::size_t memory_bytes = 0;  ///< on a CPU, no more than this process may use
  std::size_t largest_buffer_bytes = 0;
  std::size_t cache_bytes = 0;  ///< the last level, all of it that the device reaches
  double boost_clock_hz = 0;
  double memory_clock_hz = 0;
  bool has_f16 = false;
  bool has_f64 = false;
  RatedPeaks rated;
  RayCores has_ray_cores = RayCores::unknown;
  unsigned ray_cores = 0;
};

/// A handle to a device. Copies are cheap and stay valid until the process ends.
class Device {
 public:
  /// Opens "cpu", "cuda:N", "opencl:N" or "vulkan:N". Throws InvalidArgument, saying why, if it is
  /// absent.
  explicit Device(std::string_view id);
  explicit Device(detail::DeviceImpl& impl) : impl_(&impl) {}

  [[nodiscard]] const DeviceInfo& info() const;
  [[nodiscard]] Backend backend() const { return info().backend; }
  [[nodiscard]] detail::DeviceImpl& impl() const { return *impl_; }

 private:
  detail::DeviceImpl* impl_;
};

struct DeviceList {
  std::vector<DeviceInfo> devices;
  std::string why_none;  ///< set when `devices` is empty
};

/// Lists one back end's devices. A missing or broken driver gives an empty list, not an exception.
[[nodiscard]] DeviceList find_devices(Backend backend);

}  // namespace peakline

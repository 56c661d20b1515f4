#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <peakline/device.hpp>
#include <string_view>

#include "results/sensed.hpp"
#include "support/pinned.hpp"

namespace peakline::detail {

class NvmlDevice;

/// What can be read of one device. Whatever cannot is left out, and this base reads nothing.
class Sensors : Pinned {
 public:
  struct EnergyCounter {
    std::string_view name;
    double tick_seconds = 0;  ///< from one update to the next
  };

  Sensors() = default;
  virtual ~Sensors() = default;

  [[nodiscard]] virtual EnergyCounter energy_counter() const { return {}; }

  /// Since some earlier moment. Wrapping is undone, if it is called at least once a minute.
  [[nodiscard]] virtual std::optional<double> joules() { return std::nullopt; }

  /// The clocks and the temperature now, as counters.
  [[nodiscard]] virtual Fields state() const { return {}; }

  /// Why the device is held back now, or was since `watch_throttling`.
  [[nodiscard]] virtual sensed::Words throttle_reasons() const { return {}; }
  virtual void watch_throttling() {}

  /// Counters of other processes on the device, and of memory errors since the last call.
  [[nodiscard]] virtual Fields take_incidents() { return {}; }

  /// Its link and its power limit.
  [[nodiscard]] virtual Fields facts() const { return {}; }
};

[[nodiscard]] std::unique_ptr<Sensors> make_gpu_sensors(const NvmlDevice& gpu);
[[nodiscard]] std::unique_ptr<Sensors> make_cpu_sensors(const std::filesystem::path& sysfs);

/// They last as long as the process.
[[nodiscard]] Sensors& sensors_of(const DeviceInfo& device);

}  // namespace peakline::detail

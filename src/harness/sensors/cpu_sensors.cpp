// RAPL for energy, cpufreq for the clock and hwmon for the temperature.

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "harness/sensors/sensors.hpp"
#include "runtime/cpu/control_group.hpp"
#include "support/files.hpp"

namespace peakline::detail {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code absent;
  return {fs::directory_iterator(folder, absent), {}};
}

struct EnergyZone {
  fs::path counter;
  long long range = 0;  ///< where it wraps; 0 if unknown
  std::optional<long long> last;
};

/// The packages and their memory. The other zones are parts of these, or hold them.
std::vector<EnergyZone> find_energy_zones(const fs::path& sysfs) {
  std::vector<EnergyZone> zones;
  for (const fs::path& zone : entries_of(sysfs / "class/powercap")) {
    const std::string name = read_trimmed(zone / "name");
    // AMD's have Intel's name too, and "intel-rapl-mmio" repeats a package.
    if (zone.filename().string().starts_with("intel-rapl:") &&
        (name.starts_with("package") || name == "dram")) {
      zones.push_back({.counter = zone / "energy_uj",
                       .range = read_integer(zone / "max_energy_range_uj").value_or(0),
                       .last = std::nullopt});
    }
  }
  return zones;
}

/// Each of these drivers gives its package's temperature first.
std::vector<fs::path> find_thermometers(const fs::path& sysfs) {
  std::vector<fs::path> thermometers;
  for (const fs::path& chip : entries_of(sysfs / "class/hwmon")) {
    const std::string name = read_trimmed(chip / "name");
    if (name == "coretemp" || name == "k10temp" || name == "zenpower" || name == "cpu_thermal") {
      thermometers.push_back(chip / "temp1_input");
    }
  }
  return thermometers;
}

class CpuSensors final : public Sensors {
 public:
  explicit CpuSensors(const fs::path& sysfs)
      : cpus_(sysfs / "devices/system/cpu"),
        zones_(find_energy_zones(sysfs)),
        thermometers_(find_thermometers(sysfs)) {}

  [[nodiscard]] EnergyCounter energy_counter() const override {
    return {.name = "rapl", .tick_seconds = 0.001};
  }

  /// One package of two would pass for the whole, so every zone must be readable.
  std::optional<double> joules() override {
    bool is_whole = !zones_.empty();
    for (EnergyZone& zone : zones_) {
      const auto now = read_integer(zone.counter);
      const auto before = std::exchange(zone.last, now);
      long long step = now && before ? *now - *before : 0;
      step += step < 0 ? zone.range : 0;
      is_whole = is_whole && now && step >= 0;
      joules_ += 1e-6 * static_cast<double>(step);
    }
    return is_whole ? std::optional(joules_) : std::nullopt;
  }

  [[nodiscard]] Fields state() const override {
    Fields state;
    // This thread has just done its share of the work, so its CPU stands for the others.
    const fs::path clock = cpus_ / fmt::format("cpu{}/cpufreq/scaling_cur_freq", sched_getcpu());
    if (const long long kilohertz = read_integer(clock).value_or(0); kilohertz > 0) {
      set(state, sensed::core_clock, static_cast<std::int64_t>(1000 * kilohertz));
    }
    long long hottest = 0;
    for (const fs::path& thermometer : thermometers_) {
      hottest = std::max(hottest, read_integer(thermometer).value_or(0));
    }
    if (hottest > 0) {
      set(state, sensed::temperature, static_cast<double>(hottest) / 1000);
    }
    return state;
  }

  [[nodiscard]] sensed::Words throttle_reasons() const override {
    sensed::Words reasons;
    if (group_.times_throttled() != pauses_) {
      reasons.emplace("quota");
    }
    if (thermal_events() != thermal_events_) {
      reasons.emplace("thermal");
    }
    return reasons;
  }

  void watch_throttling() override {
    pauses_ = group_.times_throttled();
    thermal_events_ = thermal_events();
  }

 private:
  [[nodiscard]] long long thermal_events() const {
    return read_integer(cpus_ / "cpu0/thermal_throttle/package_throttle_count").value_or(0);
  }

  fs::path cpus_;
  std::vector<EnergyZone> zones_;
  std::vector<fs::path> thermometers_;
  ControlGroup group_;
  double joules_ = 0;
  long long pauses_ = 0;
  long long thermal_events_ = 0;
};

}  // namespace

std::unique_ptr<Sensors> make_cpu_sensors(const std::filesystem::path& sysfs) {
  return std::make_unique<CpuSensors>(sysfs);
}

}  // namespace peakline::detail

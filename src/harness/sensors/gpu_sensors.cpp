#include <array>
#include <cstdint>
#include <utility>

#include "harness/sensors/sensors.hpp"
#include "runtime/nvidia.hpp"

namespace peakline::detail {
namespace {

/// No working GPU has a clock, a link or a power limit of zero.
void set_if_read(Fields& fields, const char* name, std::optional<std::int64_t> value) {
  if (value && *value > 0) {
    set(fields, name, *value);
  }
}

class GpuSensors final : public Sensors {
 public:
  explicit GpuSensors(const NvmlDevice& gpu) : gpu_(gpu), errors_(read_errors()) {}

  [[nodiscard]] EnergyCounter energy_counter() const override {
    return {.name = "nvml", .tick_seconds = 0.1};
  }

  std::optional<double> joules() override {
    const auto millijoules = gpu_.millijoules();
    if (!millijoules) {
      return std::nullopt;
    }
    const std::uint64_t step = *millijoules - last_millijoules_.value_or(*millijoules);
    last_millijoules_ = millijoules;
    if (static_cast<std::int64_t>(step) < 0) {  // the counter was reset
      return std::nullopt;
    }
    joules_ += 1e-3 * static_cast<double>(step);
    return joules_;
  }

  [[nodiscard]] Fields state() const override {
    Fields state;
    set_if_read(state, sensed::core_clock, gpu_.present_core_clock_hz());
    set_if_read(state, sensed::memory_clock, gpu_.present_memory_clock_hz());
    set_if_read(state, sensed::temperature, gpu_.celsius());
    return state;
  }

  [[nodiscard]] sensed::Words throttle_reasons() const override {
    const std::vector<std::string> reasons = gpu_.throttle_reasons();
    return {reasons.begin(), reasons.end()};
  }

  Fields take_incidents() override {
    Fields incidents;
    const Errors now = read_errors();
    const Errors before = std::exchange(errors_, now);
    const std::array names{sensed::ecc_corrected, sensed::ecc_uncorrected};
    for (std::size_t kind = 0; kind < names.size(); ++kind) {
      if (const auto first = before[kind], last = now[kind]; first && last) {
        set_if_read(incidents, names[kind], *last - *first);
      }
    }
    set_if_read(incidents, sensed::other_processes, gpu_.compute_processes().value_or(0) - 1);
    return incidents;
  }

  [[nodiscard]] Fields facts() const override {
    Fields facts;
    set_if_read(facts, sensed::pcie_lanes, gpu_.pcie_lanes());
    set_if_read(facts, sensed::pcie_most_lanes, gpu_.pcie_most_lanes());
    set_if_read(facts, sensed::power_limit, gpu_.power_limit_watts());
    set_if_read(facts, sensed::default_power_limit, gpu_.default_power_limit_watts());
    return facts;
  }

 private:
  using Errors = std::array<std::optional<std::int64_t>, 2>;

  [[nodiscard]] Errors read_errors() const {
    return {gpu_.corrected_errors(), gpu_.uncorrected_errors()};
  }

  NvmlDevice gpu_;
  Errors errors_;
  std::optional<std::uint64_t> last_millijoules_;
  double joules_ = 0;
};

}  // namespace

std::unique_ptr<Sensors> make_gpu_sensors(const NvmlDevice& gpu) {
  return std::make_unique<GpuSensors>(gpu);
}

}  // namespace peakline::detail

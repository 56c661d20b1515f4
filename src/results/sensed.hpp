#pragma once

// The counters and facts that sensors give. docs/energy.md describes them.

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "results/record.hpp"

namespace peakline::detail::sensed {

// Of the samples.
inline constexpr const char* core_clock = "core_clock_hz";
inline constexpr const char* memory_clock = "memory_clock_hz";
inline constexpr const char* temperature = "temperature_celsius";
inline constexpr const char* throttle_reasons = "throttle_reasons";

// Of the case.
inline constexpr const char* other_processes = "other_processes";
inline constexpr const char* ecc_corrected = "ecc_corrected";
inline constexpr const char* ecc_uncorrected = "ecc_uncorrected";

// Of a steady load.
inline constexpr const char* watts = "power_watts";
inline constexpr const char* joules = "energy_joules";
inline constexpr const char* work_per_joule = "work_per_joule";
inline constexpr const char* energy_source = "energy_source";
inline constexpr const char* energy_includes = "energy_includes";
inline constexpr const char* load_seconds = "load_seconds";
inline constexpr const char* load_rate = "load_rate";
inline constexpr const char* load_clock = "load_clock_hz";
inline constexpr const char* load_throttle_reasons = "load_throttle_reasons";

// Of the device.
inline constexpr const char* pcie_lanes = "pcie_lanes";
inline constexpr const char* pcie_most_lanes = "pcie_most_lanes";
inline constexpr const char* power_limit = "power_limit_watts";
inline constexpr const char* default_power_limit = "default_power_limit_watts";

/// The one throttle reason that a healthy GPU shows under its heaviest loads.
inline constexpr const char* power_cap = "power_cap";

/// One that a wrong output must not have.
[[nodiscard]] inline bool is_figure_of_merit(std::string_view name) {
  return name == work_per_joule || name == joules || name == load_rate;
}

/// Words that a counter holds with commas between.
using Words = std::set<std::string, std::less<>>;

/// Empty if the field is absent, text, or not finite.
[[nodiscard]] std::optional<double> number(const Fields& fields, std::string_view name);
[[nodiscard]] Words words(const Fields& fields, std::string_view name);

/// Adds to the words that the field has. No words make no field.
void add_words(Fields& fields, const char* name, Words more);

/// "power cap, thermal"
[[nodiscard]] std::string spoken(const Words& words);

}  // namespace peakline::detail::sensed

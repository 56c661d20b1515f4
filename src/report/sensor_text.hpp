#pragma once

// What sensors read, in words. Each text is empty where there is no reading.

#include <string>
#include <vector>

#include "results/record.hpp"

namespace peakline::detail {

[[nodiscard]] std::string power_text(const Result& result);

/// "8.21 GB/J"
[[nodiscard]] std::string per_joule_text(const Result& result);

/// "energy includes restores"
[[nodiscard]] std::string energy_caveat(const Result& result);

/// "core 1755 to 1980 MHz, memory 2619 MHz, 40 to 52 °C, throttled by power cap"
[[nodiscard]] std::string state_text(const std::vector<const Result*>& results);

}  // namespace peakline::detail

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace peakline::detail {

/// A size in binary units: "1 GiB", "23.5 GiB".
[[nodiscard]] std::string format_bytes(double bytes);

/// "726 us", "1.25 ms".
[[nodiscard]] std::string format_seconds(double seconds);

/// With a decimal prefix on `unit`: "3040 GB/s", "66.1 TFLOP/s".
[[nodiscard]] std::string format_rate(double value, std::string_view unit);

/// As it can be typed back: "2^28", "80M", "1000".
[[nodiscard]] std::string format_count(std::int64_t count);

}  // namespace peakline::detail

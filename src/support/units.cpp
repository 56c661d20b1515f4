#include "support/units.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cmath>
#include <span>

namespace peakline::detail {
namespace {

std::string three_digits(double value) {
  const double size = std::abs(value);
  return fmt::format("{:.{}f}", value,
                     static_cast<int>(size < 99.95) + static_cast<int>(size < 9.995));
}

/// Divides `value` by `step` until it is under `ceiling`, and gives the name reached.
std::string_view scale(double& value, double step, double ceiling,
                       std::span<const std::string_view> names) {
  std::size_t index = 0;
  for (; std::abs(value) >= ceiling && index + 1 < names.size(); ++index) {
    value /= step;
  }
  return names[index];
}

}  // namespace

std::string format_bytes(double bytes) {
  constexpr std::array<std::string_view, 7> names{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  const std::string_view name = scale(bytes, 1024, 1024, names);
  return bytes == std::floor(bytes) ? fmt::format("{:.0f} {}", bytes, name)
                                    : fmt::format("{} {}", three_digits(bytes), name);
}

std::string format_seconds(double seconds) {
  constexpr std::array<std::string_view, 4> names{"ns", "us", "ms", "s"};
  double value = seconds * 1e9;
  const std::string_view name = scale(value, 1000, 999.5, names);
  return fmt::format("{} {}", three_digits(value), name);
}

std::string format_rate(double value, std::string_view unit) {
  constexpr std::array<std::string_view, 7> prefixes{"", "k", "M", "G", "T", "P", "E"};
  // Bandwidth is quoted in GB/s well into the thousands.
  const bool stays_giga = unit == "B/s" && value > 1e11 && value < 1e13;
  const std::string_view prefix = scale(value, 1000, stays_giga ? 9999.5 : 999.5, prefixes);
  return fmt::format("{} {}{}", three_digits(value), prefix, unit);
}

std::string format_count(std::int64_t count) {
  constexpr std::int64_t million = 1'000'000;
  if (count >= 1024 && std::has_single_bit(static_cast<std::uint64_t>(count))) {
    return fmt::format("2^{}", std::countr_zero(static_cast<std::uint64_t>(count)));
  }
  if (count >= million && count % million == 0) {
    return fmt::format("{}M", count / million);
  }
  return fmt::format("{}", count);
}

}  // namespace peakline::detail

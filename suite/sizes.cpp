#include "sizes.hpp"

#include <algorithm>
#include <set>

namespace peakline::suite {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20U;
constexpr int common_bytes_exponent = 28;

int large_bytes_exponent(const DeviceInfo& device) {
  // A GPU whose driver does not report its last-level cache may well have this much.
  const std::size_t cache = device.cache_bytes != 0 ? device.cache_bytes : 128 * mebibyte;
  const std::size_t room = std::min(device.memory_bytes / 6, device.largest_buffer_bytes);
  unsigned exponent = common_bytes_exponent;
  if (cache > 32 * mebibyte) {
    exponent = cache > 384 * mebibyte ? 32 : 30;
  }
  while (exponent > 24 && std::size_t{1} << exponent > room) {
    exponent -= 2;
  }
  return static_cast<int>(exponent);
}

std::vector<Value> powers(const std::set<int>& exponents) {
  return Axis::powers_of_two({}, {exponents.begin(), exponents.end()}).spec().normal;
}

std::vector<Value> every_other_power(int first, int last) {
  std::set<int> exponents;
  for (int exponent = first; exponent <= last; exponent += 2) {
    exponents.insert(exponent);
  }
  return powers(exponents);
}

}  // namespace

Axis bytes_axis() {
  return Axis::powers_of_two("bytes")
      .within(64, 0x1p62)
      .defaults([](const DeviceInfo& device, Effort effort) {
        const int large = large_bytes_exponent(device);
        if (effort == Effort::full) {
          return every_other_power(16, large);
        }
        return powers(
            {effort == Effort::quick ? large : std::min(common_bytes_exponent, large), large});
      });
}

Axis elements_axis() {
  return Axis::powers_of_two("elements")
      .within(1, 0x1p62)
      .defaults([](const DeviceInfo& device, Effort effort) {
        const int large = std::min(large_bytes_exponent(device) - 2, 28);
        if (effort == Effort::full) {
          return every_other_power(10, large);
        }
        const int middle = std::min(24, large);
        if (effort == Effort::quick) {
          return powers({middle});
        }
        return powers({16, middle, has_few_threads(device) ? middle : large});
      });
}

Axis brief_elements_axis(const std::set<int>& full_exponents) {
  Axis axis = elements_axis();
  return axis.defaults([=, usual = axis.spec().by_device](const DeviceInfo& device, Effort effort) {
    if (effort == Effort::full) {
      return full_exponents.empty() ? usual(device, effort) : powers(full_exponents);
    }
    if (!device.is_cpu) {
      return usual(device, effort);
    }
    return effort == Effort::quick ? powers({16}) : usual(device, Effort::quick);
  });
}

}  // namespace peakline::suite

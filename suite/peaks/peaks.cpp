#include "peaks/peaks.hpp"

#include <algorithm>
#include <cmath>

#include "sizes.hpp"

namespace peakline::suite {

unsigned repeats_to_fill(const Case& setup, unsigned most, const PeakKernel<unsigned>& run) {
  constexpr unsigned growth = 8;
  const double wanted = setup.effort() == Effort::quick ? 1e-3 : 4e-3;
  for (unsigned repeats = 1;; repeats *= growth) {
    const double seconds = setup.time([&](Stream& stream) { run(stream, repeats); });
    if (seconds * growth >= wanted || repeats > most / growth) {
      return static_cast<unsigned>(std::min<double>(std::ceil(repeats * wanted / seconds), most));
    }
  }
}

std::size_t large_bytes(const DeviceInfo& device) {
  const std::vector<Value> sizes = bytes_axis().spec().by_device(device, Effort::quick);
  return static_cast<std::size_t>(std::get<std::int64_t>(sizes.front()));
}

Axis working_set_axis() {
  constexpr std::int64_t smallest = 4096;
  return Axis::powers_of_two("bytes")
      .within(smallest, 0x1p34)  // kernels index words with 32 bits
      .defaults([](const DeviceInfo& device, Effort effort) {
        std::vector<Value> sizes;
        if (effort == Effort::quick) {
          for (const std::vector<Value>& level : one_case_a_level(device, Effort::normal)) {
            sizes.push_back(level.front());
          }
          return sizes;
        }
        const auto largest = static_cast<std::int64_t>(large_bytes(device));
        for (std::int64_t bytes = smallest; bytes <= largest; bytes *= 2) {
          if (effort == Effort::full && bytes >= 4 * smallest) {
            sizes.emplace_back(bytes / 4 * 3);
          }
          sizes.emplace_back(bytes);
        }
        return sizes;
      });
}

CaseList one_case_a_level(const DeviceInfo& device, Effort effort) {
  if (effort == Effort::quick) {
    return {};
  }
  return {{16 << 10}, {128 << 10}, {8 << 20}, {static_cast<std::int64_t>(large_bytes(device))}};
}

}  // namespace peakline::suite

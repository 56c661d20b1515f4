#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cstddef>
#include <cstring>
#include <peakline/benchmark/case.hpp>
#include <vector>

namespace peakline::test {

/// Integers span their whole range, so that sums wrap. Floats are small whole numbers, so that
/// every order of addition gives the same sum.
template <class T>
std::vector<T> exact_values(std::size_t count, std::size_t seed = 0) {
  std::vector<T> values(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t bits = random_bits(i + (seed << 40U));
    values[i] = std::is_integral_v<T> ? static_cast<T>(bits)
                                      : static_cast<T>(static_cast<int>(bits % 201) - 100);
  }
  return values;
}

/// Floats whose sum depends on the order of addition.
inline std::vector<float> rounding_values(std::size_t count) {
  std::vector<float> values(count);
  for (std::size_t i = 0; i < count; ++i) {
    values[i] =
        static_cast<float>(random_bits(i) >> 40U) / static_cast<float>(1 + random_bits(~i) % 1000);
  }
  return values;
}

/// 0 and 1, and one either side of every back end's vectors, tiles and chunks, and of the sizes at
/// which a kernel changes its shape.
template <class T>
std::vector<std::size_t> edge_sizes() {
  std::vector<std::size_t> sizes{0, 1, 2};
  for (const int bytes :
       {32, 64, 256, 8 << 10, 16 << 10, 20 << 10, 32 << 10, 64 << 10, 512 << 10, 33 << 15}) {
    const std::size_t size = static_cast<std::size_t>(bytes) / sizeof(T);
    sizes.insert(sizes.end(), {size - 1, size, size + 1});
  }
  return sizes;
}

template <class T>
testing::AssertionResult same_bits(const std::vector<T>& found, const std::vector<T>& expected) {
  if (found.size() != expected.size()) {
    return testing::AssertionFailure() << found.size() << " elements, not " << expected.size();
  }
  const auto differ = [&](std::size_t first, std::size_t count) {
    return std::memcmp(static_cast<const void*>(&found[first]), &expected[first],
                       count * sizeof(T)) != 0;
  };
  if (found.empty() || !differ(0, found.size())) {
    return testing::AssertionSuccess();
  }
  std::size_t at = 0;
  while (!differ(at, 1)) {
    ++at;
  }
  return testing::AssertionFailure() << "element " << at << " of " << found.size() << " is "
                                     << found[at] << ", not " << expected[at];
}

/// Calls `visit` with run-time dispatch pinned to each instruction set that this CPU has.
template <class Visit>
void for_each_instruction_set(const Visit& visit) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    visit();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace peakline::test

#pragma once

#include <cstdint>
#include <peakline/benchmark.hpp>

namespace peakline::suite {

/// The least kernel that can be checked: each of its threads writes a mark. A GPU launches one
/// thread; the CPU wakes all of its own.
struct Launch {
  static constexpr std::uint32_t mark = 1;

  Span<std::uint32_t> marks;

  explicit Launch(Case& setup)
      : marks(setup.output<std::uint32_t>(
            setup.device().backend == Backend::cpu ? cpu::thread_count() : 1)) {}

  [[nodiscard]] static Work work() { return {.amount = 1}; }

  [[nodiscard]] Mismatch check(Stream& stream) const {
    return check_each(stream, marks, [](std::size_t) { return mark; });
  }
};

void launch_cuda(Launch& job, Stream& stream);

}  // namespace peakline::suite

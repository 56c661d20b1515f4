#pragma once

// What the peak benchmarks share.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <peakline/benchmark.hpp>

namespace peakline::suite {

using Word = std::uint32_t;

inline constexpr unsigned gpu_group_size = 256;

inline constexpr auto word_at = [](std::size_t index) {
  return static_cast<Word>(random_bits(index));
};

/// Work that is ready to be queued.
using Call = std::function<void(Stream&)>;

template <class Launch>
using PeakKernel = std::function<void(Stream&, const Launch&)>;

/// The repeats, from 1 to `most`, for which `run` takes a few milliseconds.
[[nodiscard]] unsigned repeats_to_fill(const Case& setup, unsigned most,
                                       const PeakKernel<unsigned>& run);

/// The size at which `peak.read` and `peak.copy` are limits.
[[nodiscard]] std::size_t large_bytes(const DeviceInfo& device);

/// `bytes`: each power of two from 4 KiB to the large size, and in a full run the sizes between.
[[nodiscard]] Axis working_set_axis();

/// A working set for each level that most devices have; none in a quick run.
[[nodiscard]] CaseList one_case_a_level(const DeviceInfo& device, Effort effort);

}  // namespace peakline::suite

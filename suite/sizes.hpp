#pragma once

// Default sizes come from one short list, so that any two runs share cases.

#include <peakline/benchmark/axis.hpp>
#include <set>

namespace peakline::suite {

/// Such a CPU leaves out the longest cases, so that a run takes under a minute on it too.
[[nodiscard]] inline bool has_few_threads(const DeviceInfo& device) {
  return device.is_cpu && device.compute_units < 8;
}

/// The size of one array: 256 MiB, and the device's large size if that is more. The large size is
/// 256 MiB for a cache of up to 32 MiB, 1 GiB up to 384 MiB and 4 GiB beyond, as memory allows.
[[nodiscard]] Axis bytes_axis();

/// 2^16 and 2^24. With enough threads, as many 4-byte elements as make the large size, up to 2^28.
[[nodiscard]] Axis elements_axis();

/// The same on a GPU. A CPU, where cases take longer, gets 2^24 alone, and 2^16 in a quick run.
/// `full_exponents`, if any, replace the sizes of a full run.
[[nodiscard]] Axis brief_elements_axis(const std::set<int>& full_exponents = {});

}  // namespace peakline::suite

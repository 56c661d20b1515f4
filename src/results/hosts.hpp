#pragma once

// Healthy GPUs of one model differ by tens of percent in what their hosts have a hand in.

#include "results/record.hpp"

namespace peakline::detail {

/// The runs' CPUs differ, or one run is anonymous and so from a machine that may be any.
[[nodiscard]] bool have_unlike_hosts(const Run& a, const Run& b);

/// A GPU's result that crosses the host link, waits for the host, or is timed by the host's clock.
[[nodiscard]] bool depends_on_host(const DeviceRecord& device, const Result& result);

}  // namespace peakline::detail

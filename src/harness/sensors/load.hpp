#pragma once

// A steady load: one call made over and over, since no energy counter can see a single one.

#include <cstddef>
#include <functional>
#include <optional>

#include "harness/sensors/sensors.hpp"

namespace peakline::detail {

struct LoadLength {
  double settling_seconds = 0;  ///< before anything is counted
  double seconds = 0;           ///< at least; the energy counter may need more
};

struct Load {
  double seconds = 0;  ///< all that it took
  double seconds_a_call = 0;
  std::optional<double> watts;
  Fields state;  ///< at its end
  sensed::Words throttle_reasons;
};

/// `make_calls` returns when that many calls are done. `call_seconds` is about what one takes.
[[nodiscard]] Load sustain(const std::function<void(std::size_t)>& make_calls, double call_seconds,
                           const LoadLength& length, Sensors& sensors);

/// What a load's joules paid for.
struct LoadedJob {
  double work = 0;          ///< of one call
  double call_seconds = 0;  ///< the median of its samples
  bool restores = false;
  bool is_queued = false;  ///< the device may run out of calls and wait for the host
};

void record_load(const Load& load, const LoadedJob& job, const Sensors& sensors, Fields& counters);

}  // namespace peakline::detail

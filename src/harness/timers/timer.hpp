#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <peakline/device.hpp>
#include <peakline/stream.hpp>

#include "support/pinned.hpp"

namespace peakline::detail {

using Clock = std::chrono::steady_clock;

[[nodiscard]] inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

struct Timing {
  double device_seconds = 0;
  double wall_seconds = 0;
  bool hold_expired = false;  ///< the call waited for the held stream, so the times mean nothing
};

/// What a flush leaves in the cache: lines that can be dropped, or lines to be written back.
enum class Lines : std::uint8_t { clean, dirty };

enum class Hold : std::uint8_t { no, yes };

/// How long a stream is held before the call is taken to be waiting for it.
inline constexpr std::chrono::milliseconds longest_hold{50};

/// One device's clock and cache.
class Timer : Pinned {
 public:
  Timer() = default;
  virtual ~Timer() = default;

  virtual void flush_cache(Stream& stream, Lines lines) = 0;

  /// Waits until nothing left from earlier work is running.
  virtual void settle(Stream& stream) { stream.synchronize(); }

  /// Times what `call` queues. Held, the device starts only when all of it has been queued.
  [[nodiscard]] virtual Timing time(Stream& stream, const std::function<void(Stream&)>& call,
                                    Hold hold) = 0;

  /// Calls once, and says whether that left work on a default stream, which `time` would not see.
  [[nodiscard]] virtual bool misses_work_of(Stream& /*stream*/,
                                            const std::function<void(Stream&)>& /*call*/) {
    return false;
  }
};

[[nodiscard]] std::unique_ptr<Timer> make_timer(const Device& device);
[[nodiscard]] std::unique_ptr<Timer> make_cpu_timer(const Device& device);
[[nodiscard]] std::unique_ptr<Timer> make_cuda_timer(const Device& device);
[[nodiscard]] std::unique_ptr<Timer> make_opencl_timer(const Device& device);
[[nodiscard]] std::unique_ptr<Timer> make_vulkan_timer(const Device& device);

/// How much a flush touches: a whole number of MiB, twice the cache.
[[nodiscard]] std::size_t flush_bytes(const DeviceInfo& device);

}  // namespace peakline::detail

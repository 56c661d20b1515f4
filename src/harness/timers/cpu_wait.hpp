#pragma once

#include <peakline/device.hpp>
#include <vector>

#include "support/pinned.hpp"

namespace peakline::detail {

/// Sees how long this process's threads were ready to run while the CPUs ran something else. Such
/// a wait can make every sample of a case a hundred times too slow, and so look like a regression.
class CpuWaitWatch : Pinned {
 public:
  /// Watches the threads that there are now, if the device is a CPU and Linux keeps the figure.
  explicit CpuWaitWatch(const DeviceInfo& device);
  ~CpuWaitWatch();

  void start();

  /// Since `start`, summed over the threads.
  [[nodiscard]] double seconds() const;

 private:
  struct Thread {
    int statistics = -1;  ///< kept open, so that `start` disturbs the caches little
    long long waited_at_start = 0;
  };

  std::vector<Thread> threads_;
};

}  // namespace peakline::detail

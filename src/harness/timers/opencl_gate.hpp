#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "runtime/opencl/api.hpp"
#include "support/pinned.hpp"

namespace peakline::detail {

/// Holds an OpenCL queue until it is opened or destroyed, or until `longest` has passed.
class OpenClGate : Pinned {
 public:
  OpenClGate(cl_command_queue queue, std::chrono::milliseconds longest);
  ~OpenClGate();

  /// Returns whether the hold had expired already.
  bool open();

 private:
  ClEvent event_;
  std::mutex mutex_;
  std::condition_variable opened_;
  bool is_open_ = false;
  bool expired_ = false;
  std::thread watchdog_;
};

}  // namespace peakline::detail

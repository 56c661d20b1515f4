#include "harness/timers/opencl_gate.hpp"

namespace peakline::detail {

OpenClGate::OpenClGate(cl_command_queue queue, std::chrono::milliseconds longest)
    : event_(create_cl("creating an event", clCreateUserEvent,
                       query_cl<cl_context>(clGetCommandQueueInfo, queue,
                                            cl_command_queue_info{CL_QUEUE_CONTEXT}))) {
  cl_event event = event_.get();
  check_cl(clEnqueueBarrierWithWaitList(queue, 1, &event, nullptr), "holding the queue");
  watchdog_ = std::thread([this, longest] {
    std::unique_lock lock(mutex_);
    if (!opened_.wait_for(lock, longest, [this] { return is_open_; })) {
      expired_ = true;
      clSetUserEventStatus(event_.get(), CL_COMPLETE);
    }
  });
}

OpenClGate::~OpenClGate() {
  open();
  opened_.notify_one();  // not in `open`: waking the watchdog would disturb the timed work
  watchdog_.join();
}

bool OpenClGate::open() {
  const std::scoped_lock lock(mutex_);
  if (!is_open_ && !expired_) {
    clSetUserEventStatus(event_.get(), CL_COMPLETE);
  }
  is_open_ = true;
  return expired_;
}

}  // namespace peakline::detail

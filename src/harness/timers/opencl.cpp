#include <algorithm>
#include <optional>
#include <peakline/buffer.hpp>
#include <peakline/copy.hpp>
#include <peakline/opencl.hpp>

#include "embedded/timer_source.hpp"
#include "harness/timers/opencl_gate.hpp"
#include "harness/timers/timer.hpp"
#include "runtime/opencl/api.hpp"

namespace peakline::detail {
namespace {

ClEvent mark(cl_command_queue queue) {
  cl_event event = nullptr;
  check_cl(clEnqueueMarkerWithWaitList(queue, 0, nullptr, &event), "queueing a marker");
  return ClEvent(event);
}

cl_ulong nanoseconds_at(const ClEvent& event) {
  cl_ulong time = 0;
  check_cl(
      clGetEventProfilingInfo(event.get(), CL_PROFILING_COMMAND_END, sizeof time, &time, nullptr),
      "reading a marker's time");
  return time;
}

double seconds_between(const ClEvent& earlier, const ClEvent& later) {
  const cl_ulong first = nanoseconds_at(earlier);
  return 1e-9 * static_cast<double>(std::max(nanoseconds_at(later), first) - first);
}

class OpenClTimer final : public Timer {
 public:
  explicit OpenClTimer(const Device& device)
      : flush_(device, embedded::timer_source, "flush_cache"),
        delay_(device, embedded::timer_source, "delay"),
        filler_(device, flush_bytes(device.info()) / sizeof(cl_uint4)) {
    Stream stream(device);
    fill_bytes(stream, filler_, 0);
    stream.synchronize();
  }

  void flush_cache(Stream& stream, Lines lines) override {
    constexpr std::size_t group_size = 256;
    flush_.launch(stream, {.groups = filler_.size() / group_size, .group_size = group_size},
                  filler_, int{lines == Lines::dirty});
  }

  Timing time(Stream& stream, const std::function<void(Stream&)>& call, Hold hold) override {
    auto* queue = static_cast<cl_command_queue>(stream.native());
    std::optional<OpenClGate> gate;
    ClEvent released;
    if (hold == Hold::yes) {
      gate.emplace(queue, longest_hold);
    }
    // A GPU's driver holds commands on the host, and sends them one by one after the gate opens.
    // A few milliseconds of idle work on the device let them all arrive.
    if (gate && !stream.device().info().is_cpu) {
      released = mark(queue);
      delay_.launch(stream, {}, filler_, cl_uint{1} << 20U);
    }
    const Clock::time_point queued = Clock::now();
    const ClEvent start = mark(queue);
    call(stream);
    const ClEvent stop = mark(queue);
    check_cl(clFlush(queue), "submitting the queue");
    const bool expired = gate && gate->open();
    stream.synchronize();
    const double wall_seconds = seconds_since(queued);
    return {.device_seconds = seconds_between(start, stop),
            .wall_seconds = wall_seconds - (released ? seconds_between(released, start) : 0),
            .hold_expired = expired};
  }

 private:
  opencl::Kernel flush_;
  opencl::Kernel delay_;
  Buffer<cl_uint4> filler_;
};

}  // namespace

std::unique_ptr<Timer> make_opencl_timer(const Device& device) {
  return std::make_unique<OpenClTimer>(device);
}

}  // namespace peakline::detail

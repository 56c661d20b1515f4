#include "runtime/opencl/stream.hpp"

#include <array>

namespace peakline::detail {
namespace {

cl_mem buffer_of(const Bytes& bytes) { return static_cast<cl_mem>(bytes.handle); }

class OpenClMarker final : public Marker {
 public:
  explicit OpenClMarker(cl_command_queue queue) {
    cl_event event = nullptr;
    check_cl(clEnqueueMarkerWithWaitList(queue, 0, nullptr, &event), "marking the queue");
    event_.reset(event);
    check_cl(clFlush(queue), "starting the queue");  // or the marker might never be reached
  }

  bool has_passed() override {
    cl_int status = CL_QUEUED;
    check_cl(clGetEventInfo(event_.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                            nullptr),
             "asking how far a queue has got");
    return status <= CL_COMPLETE;  // less is an error, which ends the work too
  }

  void wait() override {
    cl_event event = event_.get();
    check_cl(clWaitForEvents(1, &event), "waiting for an event");
  }

  void hold(StreamImpl& other) override {
    cl_event event = event_.get();
    check_cl(
        clEnqueueBarrierWithWaitList(static_cast<OpenClStream&>(other).queue(), 1, &event, nullptr),
        "ordering two queues");
  }

 private:
  ClEvent event_;
};

}  // namespace

std::unique_ptr<Marker> OpenClStream::mark() { return std::make_unique<OpenClMarker>(queue()); }

void OpenClStream::synchronize() { check_cl(clFinish(queue()), "waiting for the queue"); }

void OpenClStream::upload(const void* from, const Bytes& to) {
  check_cl(clEnqueueWriteBuffer(queue(), buffer_of(to), CL_TRUE, to.offset, to.size, from, 0,
                                nullptr, nullptr),
           "copying to the device");
  synchronize();  // a blocking write may return once the driver has its own copy
}

void OpenClStream::download(const Bytes& from, void* to) {
  check_cl(clEnqueueReadBuffer(queue(), buffer_of(from), CL_TRUE, from.offset, from.size, to, 0,
                               nullptr, nullptr),
           "copying from the device");
}

void OpenClStream::copy(const Bytes& from, const Bytes& to) {
  check_cl(clEnqueueCopyBuffer(queue(), buffer_of(from), buffer_of(to), from.offset, to.offset,
                               to.size, 0, nullptr, nullptr),
           "copying memory");
}

void OpenClStream::fill(const Bytes& to, std::uint8_t value) {
  std::array<std::uint8_t, 16> pattern{};
  pattern.fill(value);
  // Drivers store a pattern at a time, so the widest that fits is the fastest.
  const std::size_t width = (to.offset | to.size) % pattern.size() == 0 ? pattern.size() : 1;
  check_cl(clEnqueueFillBuffer(queue(), buffer_of(to), pattern.data(), width, to.offset, to.size, 0,
                               nullptr, nullptr),
           "filling memory");
}

}  // namespace peakline::detail

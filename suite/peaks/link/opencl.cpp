#include "peaks/bandwidth/bandwidth.hpp"
#include "peaks/link/link.hpp"
#include "peaks/opencl_calls.hpp"

namespace peakline::suite {
namespace {

std::shared_ptr<_cl_mem> host_buffer(Stream& stream, cl_mem_flags flags, std::size_t bytes,
                                     void* memory) {
  cl_int status = CL_SUCCESS;
  cl_mem buffer = clCreateBuffer(queue_property<cl_context>(stream, CL_QUEUE_CONTEXT), flags, bytes,
                                 memory, &status);
  require_success(status, "making a buffer of host memory");
  return {buffer, clReleaseMemObject};
}

void* queue_mapping(Stream& stream, cl_mem buffer, std::size_t bytes) {
  cl_int status = CL_SUCCESS;
  void* mapped = clEnqueueMapBuffer(queue_of(stream), buffer, CL_FALSE, CL_MAP_READ | CL_MAP_WRITE,
                                    0, bytes, 0, nullptr, nullptr, &status);
  require_success(status, "mapping a buffer");
  return mapped;
}

class OpenClLink final : public Link {
 public:
  explicit OpenClLink(Stream& stream) : stream_(&stream) {}

  // OpenCL has no call for it, but drivers pin the host memory that they allocate for a buffer.
  std::shared_ptr<void> pin(std::size_t bytes) override {
    const auto buffer = host_buffer(*stream_, CL_MEM_ALLOC_HOST_PTR, bytes, nullptr);
    void* mapped = queue_mapping(*stream_, buffer.get(), bytes);
    stream_->synchronize();
    return {mapped, [buffer, queue = queue_of(*stream_)](void* used) {
              clEnqueueUnmapMemObject(queue, buffer.get(), used, 0, nullptr, nullptr);
              clFinish(queue);
            }};
  }

  void copy(Stream& stream, Span<const Word> from, Span<Word> to) override {
    cl_command_queue queue = queue_of(stream);
    require_success(to.bytes().backend == Backend::opencl
                        ? clEnqueueWriteBuffer(queue, buffer_of(to), CL_FALSE, to.bytes().offset,
                                               to.size_bytes(), from.data(), 0, nullptr, nullptr)
                        : clEnqueueReadBuffer(queue, buffer_of(from), CL_FALSE, from.bytes().offset,
                                              to.size_bytes(), to.data(), 0, nullptr, nullptr),
                    "copying memory");
    require_success(clFlush(queue), "starting a copy");
  }

  void order(Stream& earlier, Stream& later) override {
    cl_event event = nullptr;
    require_success(clEnqueueMarkerWithWaitList(queue_of(earlier), 0, nullptr, &event),
                    "marking a queue");
    const std::shared_ptr<_cl_event> owner(event, clReleaseEvent);
    require_success(clFlush(queue_of(earlier)), "starting a queue");
    require_success(clEnqueueBarrierWithWaitList(queue_of(later), 1, &event, nullptr),
                    "ordering two queues");
  }

 private:
  Stream* stream_;
};

}  // namespace

std::unique_ptr<Link> link_opencl(Stream& stream) { return std::make_unique<OpenClLink>(stream); }

void copy_by_kernel(const Case& setup, Span<const Word> from, Span<Word> to) {
  Stream& stream = setup.stream();
  const bool is_upload = to.bytes().backend == Backend::opencl;
  const auto buffer = host_buffer(stream, CL_MEM_USE_HOST_PTR, to.size_bytes(),
                                  is_upload ? const_cast<Word*>(from.data()) : to.data());
  const auto on_host = opencl_span<Word>(buffer.get(), 0, to.size());
  if (is_upload) {
    copy_opencl(setup, on_host, to)(stream);
    return;
  }
  copy_opencl(setup, from, on_host)(stream);
  // Only a mapping promises that the host sees what a kernel wrote.
  void* mapped = queue_mapping(stream, buffer.get(), to.size_bytes());
  require_success(
      clEnqueueUnmapMemObject(queue_of(stream), buffer.get(), mapped, 0, nullptr, nullptr),
      "unmapping a buffer");
}

}  // namespace peakline::suite

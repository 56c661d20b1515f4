#include "peaks/link/link.hpp"
#include "peaks/opencl_calls.hpp"

namespace peakline::suite {
namespace {

/// The words of a buffer in host memory, until the result is dropped.
std::shared_ptr<void> map_words(Stream& stream, Span<const Word> words, cl_map_flags access) {
  cl_command_queue queue = queue_of(stream);
  cl_mem buffer = buffer_of(words);
  cl_int status = CL_SUCCESS;
  void* words_on_host = clEnqueueMapBuffer(queue, buffer, CL_TRUE, access, words.bytes().offset,
                                           words.size_bytes(), 0, nullptr, nullptr, &status);
  require_success(status, "mapping a buffer");
  return {words_on_host, [queue, buffer](void* mapped) {
            clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, nullptr);
            clFinish(queue);
          }};
}

class OpenClLink final : public Link {
 public:
  explicit OpenClLink(Stream& stream) : stream_(&stream) {}

  // OpenCL has no call for it, but drivers pin the host memory that they allocate for a buffer.
  std::shared_ptr<void> pin(std::size_t bytes) override {
    cl_int status = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(queue_property<cl_context>(*stream_, CL_QUEUE_CONTEXT),
                                   CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, &status);
    require_success(status, "pinning host memory");
    struct Pinned {
      std::shared_ptr<_cl_mem> buffer;
      std::shared_ptr<void> mapping;
    };
    const auto pinned = std::make_shared<Pinned>();
    pinned->buffer.reset(buffer, clReleaseMemObject);
    pinned->mapping = map_words(*stream_, opencl_span<Word>(buffer, 0, bytes / sizeof(Word)),
                                CL_MAP_READ | CL_MAP_WRITE);
    return {pinned, pinned->mapping.get()};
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

void copy_mapped(Stream& stream, Span<const Word> from, Span<Word> to) {
  Stream host{Device("cpu")};
  if (to.bytes().backend == Backend::opencl) {
    const auto mapped = map_words(stream, to, CL_MAP_WRITE_INVALIDATE_REGION);
    copy(host, from, host_span(static_cast<Word*>(mapped.get()), to.size()));
  } else {
    const auto mapped = map_words(stream, from, CL_MAP_READ);
    copy(host, host_span(static_cast<const Word*>(mapped.get()), from.size()), to);
  }
}

}  // namespace peakline::suite

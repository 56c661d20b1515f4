#include "peaks/link/link.hpp"

#include "suite.hpp"

namespace peakline::suite {
namespace {

Device far_device(const Case& setup, const std::string& kind) {
  if (kind == "pinned" || kind == "pageable") {
    return Device("cpu");
  }
  if (setup.device().backend != Backend::cuda) {
    throw Unsupported("only CUDA copies from one GPU to another");
  }
  try {
    return Device(kind);
  } catch (const InvalidArgument& absence) {
    throw Unsupported(absence.what());
  }
}

}  // namespace

std::unique_ptr<Link> link_of(Stream& stream) {
  if (stream.device().backend() == Backend::opencl) {
    return link_opencl(stream);
  }
  if constexpr (has_cuda) {
    if (stream.device().backend() == Backend::cuda) {
      return link_cuda();
    }
  }
  throw Unsupported("the CPU is the host, so it has no link to one");
}

FarMemory::FarMemory(Case& setup, Link& link, const std::string& kind)
    : setup_(&setup),
      link_(&link),
      kind_(kind),
      stream_(std::make_unique<Stream>(far_device(setup, kind))) {
  const Device far = stream_->device();
  if (far.info().id == setup.device().id) {
    setup.remark("within one GPU");
  } else if (far.backend() == Backend::cuda) {
    const bool is_direct = link.reach(far);
    setup.counter("route", is_direct ? "direct" : "host");
    setup.remark(is_direct ? "direct" : "through the host");
  }
}

Span<Word> FarMemory::allocate(std::size_t words) {
  if (kind_ != "pinned") {
    const auto buffer = std::make_shared<Buffer<Word>>(stream_->device(), words);
    owners_.push_back(buffer);
    return *buffer;
  }
  // Linux cannot reclaim these pages, and would kill some process to find more.
  held_bytes_ += words * sizeof(Word);
  if (held_bytes_ > stream_->device().info().memory_bytes / 2) {
    throw OutOfMemory("it would pin more than half of the host's memory");
  }
  owners_.push_back(link_->pin(words * sizeof(Word)));
  return host_span(static_cast<Word*>(owners_.back().get()), words);
}

Span<Word> FarMemory::output(std::size_t words) {
  const Span<Word> span = allocate(words);
  setup_->poison_with([span, far = stream_.get()](Stream& near) {
    near.synchronize();  // an earlier call may still be writing it
    fill_bytes(*far, span, 0xFF);
    far->synchronize();
  });
  return span;
}

}  // namespace peakline::suite

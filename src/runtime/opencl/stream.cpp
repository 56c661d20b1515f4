#include "runtime/opencl/stream.hpp"

#include <array>

namespace peakline::detail {
namespace {

cl_mem buffer_of(const Bytes& bytes) { return static_cast<cl_mem>(bytes.handle); }

}  // namespace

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

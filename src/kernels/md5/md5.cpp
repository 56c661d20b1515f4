#include "kernels/md5/md5.hpp"

#include <fmt/format.h>

#include <peakline/error.hpp>

#include "runtime/arguments.hpp"
#include "runtime/build.hpp"

namespace peakline {
namespace detail {
namespace {

void run_md5(Stream& stream, Md5Call call) {
  require_on_stream("md5", stream, call.bytes.bytes());
  require_on_stream("md5", stream, call.offsets.bytes());
  require_on_stream("md5", stream, call.digests.bytes());
  require_apart("md5", "bytes", call.bytes.bytes(), "digests", call.digests.bytes());
  require_apart("md5", "offsets", call.offsets.bytes(), "digests", call.digests.bytes());
  if (call.digests.empty()) {
    return;
  }
  call.bytes = Span<const std::uint8_t>(null_if_empty(call.bytes.bytes()));
  const Backend backend = stream.device().backend();
  if (backend == Backend::cpu) {
    md5_cpu(call);
  } else if (backend == Backend::opencl) {
    md5_opencl(stream, call);
  } else if constexpr (built_with_cuda) {
    md5_cuda(stream, call);
  }
}

}  // namespace
}  // namespace detail

void md5(Stream& stream, Span<const std::uint8_t> bytes, Span<const std::uint64_t> offsets,
         Span<Md5Digest> digests) {
  if (offsets.size() != digests.size() + 1) {
    throw InvalidArgument(fmt::format("md5: {} digests need {} offsets, not {}", digests.size(),
                                      digests.size() + 1, offsets.size()));
  }
  detail::run_md5(stream, {.bytes = bytes, .offsets = offsets, .length = 0, .digests = digests});
}

void md5(Stream& stream, Span<const std::uint8_t> bytes, std::size_t length,
         Span<Md5Digest> digests) {
  std::size_t total = 0;
  if (__builtin_mul_overflow(length, digests.size(), &total) || total != bytes.size()) {
    throw InvalidArgument(fmt::format("md5: {} bytes are not {} messages of length {}",
                                      bytes.size(), digests.size(), length));
  }
  detail::run_md5(stream, {.bytes = bytes, .offsets = {}, .length = length, .digests = digests});
}

}  // namespace peakline

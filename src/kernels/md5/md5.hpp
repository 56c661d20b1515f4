#pragma once

#include <peakline/md5.hpp>

namespace peakline::detail {

/// A checked call, with at least one message.
struct Md5Call {
  Span<const std::uint8_t> bytes;
  Span<const std::uint64_t> offsets;  ///< empty if every message has `length`
  std::uint64_t length;
  Span<Md5Digest> digests;
};

void md5_cpu(const Md5Call& call);
void md5_cuda(Stream& stream, const Md5Call& call);
void md5_opencl(Stream& stream, const Md5Call& call);

}  // namespace peakline::detail

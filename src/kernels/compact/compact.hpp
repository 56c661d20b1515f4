#pragma once

#include <cstdint>
#include <peakline/compact.hpp>

#include "kernels/bits.hpp"

namespace peakline::detail {

/// Any comparison of any type with a constant, as a test of the element's bits. Inverting the
/// magnitude of a negative float makes the values that pass one run, which may wrap.
template <class Bits>
struct KeptRun {
  Bits magnitude;  ///< all but the sign for a float, else 0
  Bits first;
  Bits extent;  ///< the last less the first
  bool keeps_outside;

  PEAKLINE_HOST_DEVICE constexpr bool operator()(Bits bits) const {
    const auto key = static_cast<Bits>(bits >= sign_bit<Bits> ? bits ^ magnitude : bits);
    return (static_cast<Bits>(key - first) <= extent) != keeps_outside;
  }
};

/// A checked call with at least one element. `output` is `input` or apart from it.
struct CompactCall {
  ElementType type;
  Bytes input;
  Bytes flags;  ///< empty where `run` decides
  KeptRun<std::uint64_t> run;
  Bytes output;
  Bytes count;

  [[nodiscard]] bool by_flags() const { return flags.size != 0; }
};

/// Calls `visitor(input, output, run)` with the unsigned type of the elements' width.
template <class Visitor>
void visit_compact(const CompactCall& call, const Visitor& visitor) {
  visit_element(call.type, [&]<class T>(T) {
    using Bits = BitsOf<T>;
    visitor(Span<const Bits>(call.input), Span<Bits>(call.output),
            KeptRun<Bits>{static_cast<Bits>(call.run.magnitude), static_cast<Bits>(call.run.first),
                          static_cast<Bits>(call.run.extent), call.run.keeps_outside});
  });
}

[[nodiscard]] KeptRun<std::uint64_t> run_kept_by(ElementType type, Compare compare,
                                                 const void* operand);

struct OpenClShape;

void compact_cpu(Stream& stream, const CompactCall& call);
void compact_cuda(Stream& stream, const CompactCall& call);
void compact_opencl(Stream& stream, const CompactCall& call, const OpenClShape& shape);

}  // namespace peakline::detail

#pragma once

#include <peakline/cuda/detail/scan_kernel.cuh>
#include <peakline/cuda/operators.cuh>
#include <peakline/scan.hpp>
#include <type_traits>

namespace peakline::cu {

/// Writes the running totals of `input` under `op` to `output`, which has the same size. The two
/// are the same range or do not overlap. An exclusive scan starts with `identity`, which `op` must
/// leave any value unchanged with.
template <detail::DeviceValue T, class Op>
void scan(Stream& stream, std::type_identity_t<Span<const T>> input, Span<T> output, ScanKind kind,
          Op op, const std::type_identity_t<T>& identity) {
  detail::require_cuda("scan", stream, {input.bytes(), output.bytes()});
  detail::require_output("scan", input.bytes(), input.size(), output.bytes(), output.size());
  if (!input.empty()) {
    detail::launch_scan(stream, input, output, kind == ScanKind::inclusive, op, identity);
  }
}

}  // namespace peakline::cu

#include <peakline/cuda/detail/scan_kernel.cuh>

#include "kernels/scan/scan.hpp"

namespace peakline::detail {

void scan_cuda(Stream& stream, const ScanCall& call) {
  visit_any_scan(call, [&]<class T, class Total>(Span<const T> input, Span<Total> output) {
    launch_scan(stream, input, output, call.inclusive, Sum<Total>{}, Total{0});
  });
}

}  // namespace peakline::detail

#include <peakline/cuda/detail/scan_kernel.cuh>

#include "kernels/scan/one_cluster.cuh"
#include "kernels/scan/scan.hpp"
#include "kernels/tuned_for.hpp"

namespace peakline::detail {
namespace {

/// A multiprocessor keeps as many threads in all.
consteval Shape with_threads(unsigned threads) {
  return {.threads = threads,
          .rows = wide_scan_shape.rows,
          .blocks_per_sm = wide_scan_shape.blocks_per_sm * wide_scan_shape.threads / threads};
}

}  // namespace

void scan_cuda(Stream& stream, const ScanCall& call) {
  const Tuned tuned = tuned_for_totals(stream, "scan", call.type, call.sum_type, call.input);
  visit_any_scan(call, [&]<class T, class Total>(Span<const T> input, Span<Total> output) {
    if constexpr (one_cluster::takes<T, Total>) {
      if (one_cluster::try_queue("scan", stream, one_cluster::scan_tiles<T>, input, output.data(),
                                 call.inclusive)) {
        return;
      }
    }
    // Each shape is another kernel to compile, so only the commonest integers have a choice.
    if constexpr (std::is_same_v<T, Total> && std::is_integral_v<T> && sizeof(T) >= 4) {
      const unsigned threads = tuned.pick("threads", wide_scan_shape.threads, {128, 256, 512});
      if (threads != wide_scan_shape.threads) {
        const auto launch = threads == 256 ? launch_scan_in<with_threads(256), T, T, Sum<T>>
                                           : launch_scan_in<with_threads(512), T, T, Sum<T>>;
        launch(stream, input, output, call.inclusive, {}, 0);
        return;
      }
    }
    launch_scan(stream, input, output, call.inclusive, Sum<Total>{}, Total{0});
  });
}

}  // namespace peakline::detail

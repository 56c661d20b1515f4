#include <peakline/cuda/detail/compact_kernel.cuh>

#include "kernels/compact/compact.hpp"
#include "kernels/compact/one_cluster.cuh"
#include "kernels/tuned_for.hpp"

namespace peakline::detail {

void compact_cuda(Stream& stream, const CompactCall& call) {
  const Tuned tuned = tuned_for(stream, "compact", call.type, call.input);
  const Span<std::uint64_t> count(call.count);
  visit_compact(call, [&]<class T, class Run>(Span<const T> input, Span<T> output, Run run) {
    if constexpr (one_cluster::takes<T>) {
      if (!call.by_flags() &&
          one_cluster::try_queue("compact", stream, one_cluster::compact_tiles<T>, input,
                                 output.data(), run, count.data())) {
        return;
      }
    }
    if (call.by_flags()) {
      launch_compact(stream, input, ByFlags{Span<const std::uint8_t>(call.flags).data()}, output,
                     count, tuned);
    } else {
      launch_compact(stream, input, ByPredicate<Run>{run}, output, count, tuned);
    }
  });
}

}  // namespace peakline::detail

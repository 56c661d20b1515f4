#include <peakline/cuda/detail/reduce_kernel.cuh>

#include "kernels/bits.hpp"
#include "kernels/reduce/one_cluster.cuh"
#include "kernels/reduce/reduce.hpp"
#include "kernels/tuned_for.hpp"

namespace peakline::detail {
namespace {

/// A vector of narrow integers is summed in 32 bits, whatever the total's type.
template <class Total>
struct SumOfVector {
  template <class T, unsigned Width>
  __device__ Total operator()(std::size_t /*first*/, const cu::Vector<T, Width>& vector) const {
    std::conditional_t<sizeof(T) < 4, int, Total> total = vector.items[0];  // NOLINT(*-char-misuse)
#pragma unroll
    for (unsigned i = 1; i < Width; ++i) {
      total += vector.items[i];
    }
    return static_cast<Total>(total);
  }
};

template <class T>
struct WriteReordered {
  T* output;
  Reorder<T> reorder;

  __device__ void operator()(T least) const { *output = reorder(least); }
};

template <class T, class Total, class Transform, class Op>
bool try_one_cluster(Stream& stream, const ReduceCall& call, Transform transform, Op op,
                     Total identity) {
  if constexpr (one_cluster::takes<T, Total>) {
    return one_cluster::try_queue("reduce", stream, one_cluster::reduce_tiles<T, Transform, Op>,
                                  Span<const T>(call.input), Span<T>(call.output).data(), transform,
                                  op, identity);
  } else {
    return false;
  }
}

}  // namespace

void reduce_cuda(Stream& stream, const ReduceCall& call) {
  const Tuned tuned = tuned_for_totals(stream, "reduce", call.type, call.result_type, call.input);
  if (call.op == ReduceOp::sum) {
    visit_sum_types(call.type, call.result_type, [&]<class T, class Total>(T, Total) {
      if (try_one_cluster<T>(stream, call, Unchanged{}, Sum<Total>{}, Total{0})) {
        return;
      }
      launch_reduce(stream, tuned, SumOfVector<Total>{}, Sum<Total>{}, Total{0},
                    WriteTo<Total>{Span<Total>(call.output).data()}, Span<const T>(call.input));
    });
    return;
  }
  visit_order(call.type, call.op == ReduceOp::max, [&]<class T>(Reorder<T> reorder) {
    if (try_one_cluster<T>(stream, call, reorder, Min<T>{}, Min<T>::identity)) {
      return;
    }
    launch_reduce(stream, tuned, FoldEach<T, Reorder<T>, Min<T>>{reorder, {}}, Min<T>{},
                  Min<T>::identity, WriteReordered<T>{Span<T>(call.output).data(), reorder},
                  Span<const T>(call.input));
  });
}

}  // namespace peakline::detail

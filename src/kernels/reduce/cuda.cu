#include <peakline/cuda/detail/reduce_kernel.cuh>

#include "kernels/bits.hpp"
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

}  // namespace

void reduce_cuda(Stream& stream, const ReduceCall& call) {
  const Tuned tuned = tuned_for_totals(stream, "reduce", call.type, call.result_type, call.input);
  if (call.op == ReduceOp::sum) {
    visit_sum_types(call.type, call.result_type, [&]<class T, class Total>(T, Total) {
      launch_reduce(stream, tuned, SumOfVector<Total>{}, Sum<Total>{}, Total{0},
                    WriteTo<Total>{Span<Total>(call.output).data()}, Span<const T>(call.input));
    });
    return;
  }
  visit_order(call.type, call.op == ReduceOp::max, [&]<class T>(Reorder<T> reorder) {
    launch_reduce(stream, tuned, FoldEach<T, Reorder<T>, Min<T>>{reorder, {}}, Min<T>{},
                  Min<T>::identity, WriteReordered<T>{Span<T>(call.output).data(), reorder},
                  Span<const T>(call.input));
  });
}

}  // namespace peakline::detail

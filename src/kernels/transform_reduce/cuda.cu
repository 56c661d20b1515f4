#include <peakline/cuda/detail/reduce_kernel.cuh>

#include "kernels/transform_reduce/transform_reduce.hpp"
#include "kernels/tuned_for.hpp"

namespace peakline::detail {
namespace {

struct Product {
  template <class T>
  __device__ T operator()(T a, T b) const {
    return wrapping_product(a, b);
  }
};

}  // namespace

void transform_reduce_cuda(Stream& stream, const TransformReduceCall& call) {
  const Tuned tuned =
      tuned_for_totals(stream, "transform_reduce", call.type, call.type, call.input);
  if (call.has_factors()) {
    visit_sum_of_products(call, [&]<class T>(auto input, auto factors, Span<T> output) {
      launch_transform_reduce(stream, tuned, output, Product{}, Sum<T>{}, T{0}, input, factors);
    });
    return;
  }
  visit_transform_reduce(call, [&]<class Op>(auto input, auto output, auto transformer, Op op) {
    launch_transform_reduce(stream, tuned, output, transformer, op, Op::identity, input);
  });
}

}  // namespace peakline::detail

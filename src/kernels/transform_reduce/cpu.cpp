#include <cstddef>
#include <type_traits>

#include "kernels/transform_reduce/transform_reduce.hpp"
#include "runtime/cpu/stream.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/transform_reduce/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/reduce_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {
namespace {

template <class T>
HWY_INLINE Vec<T> multiply_lanes(Vec<T> a, Vec<T> b) {
  return hn::BitCast(tag<T>,
                     hn::Mul(hn::BitCast(tag<Wrapping<T>>, a), hn::BitCast(tag<Wrapping<T>>, b)));
}

template <class T>
struct Transformed {
  const T* data;
  Transformer<T> transformer;

  [[nodiscard]] HWY_INLINE Vec<T> vector(std::size_t at) const {
    const Vec<T> items = hn::LoadU(tag<T>, data + at);
    if (transformer.squares) {
      return multiply_lanes<T>(items, items);
    }
    if constexpr (std::is_floating_point_v<T>) {
      return hn::Abs(items);
    } else {  // Highway's Abs may overflow on the lowest value
      const Vec<BitsOf<T>> signs = hn::BitCast(
          tag<BitsOf<T>>, hn::BroadcastSignBit(hn::BitCast(tag<hwy::MakeSigned<T>>, items)));
      const Vec<BitsOf<T>> magnitudes =
          hn::Sub(hn::Xor(hn::BitCast(tag<BitsOf<T>>, items), signs), signs);
      return transformer.is_signed ? hn::BitCast(tag<T>, magnitudes) : items;
    }
  }
  [[nodiscard]] T element(std::size_t at) const { return transformer(data[at]); }
};

template <class T>
struct Products {
  const T* left;
  const T* right;

  [[nodiscard]] HWY_INLINE Vec<T> vector(std::size_t at) const {
    return multiply_lanes<T>(hn::LoadU(tag<T>, left + at), hn::LoadU(tag<T>, right + at));
  }
  [[nodiscard]] T element(std::size_t at) const { return wrapping_product(left[at], right[at]); }
};

}  // namespace

void transform_reduce_on_target(CpuStream& stream, const TransformReduceCall& call) {
  if (call.has_factors()) {
    visit_sum_of_products(
        call, [&]<class T>(Span<const T> left, Span<const T> right, Span<T> output) {
          *output.data() =
              reduce_all(stream, Products<T>{left.data(), right.data()}, left.size(), Sum<T>{});
        });
    return;
  }
  visit_transform_reduce(
      call, [&]<class T>(Span<const T> input, Span<T> output, Transformer<T> transformer, auto op) {
        *output.data() =
            reduce_all(stream, Transformed<T>{input.data(), transformer}, input.size(), op);
      });
}

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace peakline::detail {

HWY_EXPORT(transform_reduce_on_target);

void transform_reduce_cpu(Stream& stream, const TransformReduceCall& call) {
  HWY_DYNAMIC_DISPATCH(transform_reduce_on_target)(CpuStream::of(stream), call);
}

}  // namespace peakline::detail
#endif

#include <algorithm>
#include <cstddef>
#include <type_traits>

#include "kernels/arg_reduce/arg_reduce.hpp"
#include "runtime/cpu/stream.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/arg_reduce/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/reduce_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {
namespace {

template <class T>
struct Reordered {
  const T* data;
  Reorder<T> reorder;

  [[nodiscard]] HWY_INLINE Vec<T> vector(std::size_t at) const {
    return load_reordered(data + at, reorder);
  }
  [[nodiscard]] T element(std::size_t at) const { return reorder(data[at]); }
};

/// The first place of `least`, which is the minimum of [first, last).
template <class T>
std::size_t find_minimum(Reordered<T> source, std::size_t first, std::size_t last, T least) {
  for (; first + lanes<T> <= last; first += lanes<T>) {
    const Vec<T> items = source.vector(first);
    auto matches = hn::Eq(items, hn::Set(tag<T>, least));
    if constexpr (std::is_floating_point_v<T>) {
      matches = hn::Or(matches, hn::IsNaN(items));
    }
    if (!hn::AllFalse(tag<T>, matches)) {
      break;
    }
  }
  while (first + 1 < last && is_better_minimum(least, source.element(first))) {
    ++first;
  }
  return first;
}

/// A plain reduction finds the chunk, so only that one is read again for the index.
template <class T>
std::size_t place_of_minimum(CpuStream& stream, Reordered<T> source, std::size_t count) {
  if (!is_worth_threads<T>(count)) {
    return find_minimum(source, 0, count, reduce_range(source, 0, count, Min<T>{}));
  }
  const std::span<const T> minima = reduce_each_chunk(stream, source, count, Min<T>{});
  const auto best = std::ranges::min_element(minima, is_better_minimum<T>);
  const std::size_t first = static_cast<std::size_t>(best - minima.begin()) * reduced_chunk<T>;
  return find_minimum(source, first, std::min(first + reduced_chunk<T>, count), *best);
}

}  // namespace

void arg_reduce_on_target(CpuStream& stream, const ArgReduceCall& call) {
  visit_arg_reduce(call, [&]<class T>(Span<const T> input, Span<T> value, Span<std::uint64_t> index,
                                      Reorder<T> reorder) {
    const std::size_t place =
        place_of_minimum(stream, Reordered<T>{input.data(), reorder}, input.size());
    *index.data() = place;
    *value.data() = input.data()[place];
  });
}

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace peakline::detail {

HWY_EXPORT(arg_reduce_on_target);

void arg_reduce_cpu(Stream& stream, const ArgReduceCall& call) {
  HWY_DYNAMIC_DISPATCH(arg_reduce_on_target)(CpuStream::of(stream), call);
}

}  // namespace peakline::detail
#endif

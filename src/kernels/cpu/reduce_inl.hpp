// The loop of every CPU reduction. Highway includes this once for each instruction set.

#if defined(PEAKLINE_KERNELS_CPU_REDUCE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PEAKLINE_KERNELS_CPU_REDUCE_INL
#undef PEAKLINE_KERNELS_CPU_REDUCE_INL
#else
#define PEAKLINE_KERNELS_CPU_REDUCE_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>
#include <peakline/cpu.hpp>
#include <span>

#include "kernels/cpu/vector_inl.hpp"
#include "runtime/cpu/stream.hpp"
#include "support/arithmetic.hpp"

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {

/// The simplest source of a reduction's terms: an array's elements, as `T`.
template <class T, class Stored = T>
struct Elements {
  const Stored* data;

  [[nodiscard]] HWY_INLINE Vec<T> vector(std::size_t at) const {
    return load_widened(tag<T>, data + at);
  }
  [[nodiscard]] T element(std::size_t at) const { return static_cast<T>(data[at]); }
};

/// The order of operations depends on `count` alone, never on the address.
template <class Source, template <class> class Op, class T>
HWY_NOINLINE T reduce_range(Source source, std::size_t start, std::size_t count, Op<T> op) {
  constexpr std::size_t step = lanes<T>;
  Vec<T> first = hn::Set(tag<T>, Op<T>::identity);
  Vec<T> second = first;
  Vec<T> third = first;
  Vec<T> fourth = first;
  // A quarter each: one core's prefetchers draw more from four streams than from one.
  const std::size_t quarter = count / (4 * step) * step;
  for (std::size_t i = start; i < start + quarter; i += step) {
    first = combine(op, first, source.vector(i));
    second = combine(op, second, source.vector(i + quarter));
    third = combine(op, third, source.vector(i + 2 * quarter));
    fourth = combine(op, fourth, source.vector(i + 3 * quarter));
  }
  T total =
      reduce_lanes(tag<T>, combine(op, combine(op, first, second), combine(op, third, fourth)), op);
  for (std::size_t i = start + 4 * quarter; i < start + count; ++i) {
    total = op(total, source.element(i));
  }
  return total;
}

/// Fixed chunks, not one a thread, so that a float sum does not depend on the thread count.
template <class T>
inline constexpr std::size_t reduced_chunk = (std::size_t{256} << 10U) / sizeof(T);

/// Waking a thread takes longer than two chunks do.
template <class T>
constexpr bool is_worth_threads(std::size_t count) {
  return count > 2 * reduced_chunk<T>;
}

/// The result of each chunk, in the stream's scratch memory.
template <class Source, template <class> class Op, class T>
std::span<const T> reduce_each_chunk(CpuStream& stream, Source source, std::size_t count,
                                     Op<T> op) {
  constexpr std::size_t chunk = reduced_chunk<T>;
  const std::size_t chunks = divide_up(count, chunk);
  T* results = stream.scratch<T>(chunks);
  cpu::parallel_for(chunks, [&](std::size_t first, std::size_t last) {
    for (std::size_t index = first; index < last; ++index) {
      results[index] =
          reduce_range(source, index * chunk, std::min(chunk, count - index * chunk), op);
    }
  });
  return {results, chunks};
}

template <class Source, template <class> class Op, class T>
T reduce_all(CpuStream& stream, Source source, std::size_t count, Op<T> op) {
  if (!is_worth_threads<T>(count)) {
    return reduce_range(source, 0, count, op);
  }
  const std::span<const T> results = reduce_each_chunk(stream, source, count, op);
  return reduce_range(Elements<T>{results.data()}, 0, results.size(), op);
}

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

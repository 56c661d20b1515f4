// Powers of two that fit one block: Stockham's algorithm, with the points in registers. Shared
// memory only carries them from one step to the next.

#include "kernels/fft/cuda/row_shape.cuh"

namespace peakline::detail::cuda_fft {
namespace {

/// Spreads the short runs of outputs that a step writes over the banks. It is additive over
/// separate bits, so every access is one address of the thread plus a constant.
template <class T, unsigned LogDone, unsigned Levels>
constexpr unsigned padded_slot(unsigned index) {
  constexpr unsigned run = 1U << LogDone;
  return run < bank_lanes<T> ? index + index / std::max(run << Levels, bank_lanes<T>) * run : index;
}

template <class T, unsigned LogLength>
class Row : public RowShape<T, LogLength, log_row_items(LogLength)> {
  using Shape = RowShape<T, LogLength, log_row_items(LogLength)>;

 public:
  using Shape::items;
  using Shape::lane;
  using Shape::lanes;
  using Shape::log_items;
  using Held = Points<T, log_items>;

  static constexpr unsigned length = 1U << LogLength;
  /// The first step takes the levels that whole steps leave over.
  static constexpr unsigned first_levels = (LogLength - 1) % log_items + 1;
  static constexpr unsigned row_slots =
      std::max(padded_slot<T, 0, first_levels>(length), length + lanes);
  /// More than two resident blocks keep memory busy by themselves.
  static constexpr unsigned prefetch_mib = Shape::resident_blocks <= 2 ? row_prefetch_mib : 0;

  __device__ __forceinline__ static void transform(Held& held, const Complex<T>* roots) {
    held.template start<first_levels>();
    finish<0, first_levels>(held, {roots, LogLength - log_items});
  }

 private:
  template <unsigned LogDone, unsigned Levels>
  __device__ __forceinline__ static void exchange(Held& held) {
    constexpr unsigned done = 1U << LogDone;
    constexpr auto slot = [](unsigned index) { return padded_slot<T, LogDone, Levels>(index); };
    Complex<T>* const row = shared_points<T>() + Shape::row_in_block() * row_slots;
    Complex<T>* const to = row + slot((lane() / done * done << Levels) + lane() % done);
#pragma unroll
    for (unsigned item = 0; item < items; ++item) {
      const unsigned transform = item >> Levels;
      const unsigned k = item % (1U << Levels);
      to[slot((transform * lanes << Levels) + k * done)] = held.result(k, Levels, transform);
    }
    Shape::wait_for_row();
    const Complex<T>* const from = row + slot(lane());
#pragma unroll
    for (unsigned item = 0; item < items; ++item) {
      held.at[item] = from[slot(item * lanes)];
    }
  }

  /// The steps after one that did `Levels` levels on transforms of 2^LogDone points.
  template <unsigned LogDone, unsigned Levels>
  __device__ __forceinline__ static void finish(Held& held, Roots<T> roots) {
    constexpr unsigned log_done = LogDone + Levels;
    if constexpr (log_done < LogLength) {
      if constexpr (LogDone != 0) {
        Shape::wait_for_row();
      }
      exchange<LogDone, Levels>(held);
      held.merge(roots, log_done, lane() % (1U << log_done));
      finish<log_done, log_items>(held, roots);
    }
  }
};

template <class T, unsigned LogLength, class R = Row<T, LogLength>>
__global__ void __launch_bounds__(R::threads, R::resident_blocks)
    transform_rows(Job<T> job, const Complex<T>* roots) {
  if constexpr (R::prefetch_mib != 0) {
    prefetch_ahead(job, R::length, R::rows * R::length);
  }
  const unsigned row = blockIdx.x * R::rows + R::row_in_block();
  const bool is_present = R::rows == 1 || row < job.batch;
  const std::size_t start = row * R::length + R::lane();
  typename R::Held held{};
  if (is_present) {
#pragma unroll
    for (unsigned item = 0; item < R::items; ++item) {
      held.at[item] = with_sign(load_data(job.input + start + item * R::lanes), job.input_sign);
    }
  }
  R::transform(held, roots);
  if (is_present) {
#pragma unroll
    for (unsigned k = 0; k < R::items; ++k) {
      job.output[start + k * R::lanes] = with_sign(held.result(k), job.output_sign);
    }
  }
}

template <class T, unsigned LogLength = log_shortest_row>
RowKernel<T> find_row_kernel(unsigned log_length) {
  if constexpr (LogLength > log_longest_row<T>) {
    return {};
  } else {
    using R = Row<T, LogLength>;
    return log_length == LogLength
               ? R::kernel(transform_rows<T, LogLength>, R::row_slots, R::prefetch_mib)
               : find_row_kernel<T, LogLength + 1>(log_length);
  }
}

}  // namespace

template <class T>
RowKernel<T> row_kernel(unsigned log_length) {
  return find_row_kernel<T>(log_length);
}

template RowKernel<float> row_kernel(unsigned);
template RowKernel<double> row_kernel(unsigned);

}  // namespace peakline::detail::cuda_fft

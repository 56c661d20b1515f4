// Bluestein's algorithm in one block: chirp, transform, filter, transform back, chirp.
//
// The first step splits the padded transform into independent parts of items x items points. Lanes
// of one warp take a part through the rest of the transform, the filter and most of the way back,
// in whatever order that leaves. The block therefore meets at only two barriers, and between them
// some warps compute while others exchange.

#include "kernels/fft/cuda/row_shape.cuh"

namespace peakline::detail::cuda_fft {
namespace {

template <class T, unsigned LogPadded>
class Convolution : public RowShape<T, LogPadded, log_convolution_items(LogPadded)> {
  using Shape = RowShape<T, LogPadded, log_convolution_items(LogPadded)>;
  using Shape::items;
  using Shape::lane;
  using Shape::lanes;
  using Shape::log_items;
  using Held = Points<T, log_items>;

  static constexpr unsigned log_lanes = LogPadded - log_items;
  static constexpr unsigned log_parts = log_lanes - log_items;
  static constexpr unsigned parts = 1U << log_parts;
  static constexpr unsigned part_pitch = items * (items + 1);

 public:
  static constexpr unsigned row_slots = parts * part_pitch;

  /// The upper half is padding, so the first level only copies.
  __device__ __forceinline__ static Held load(const Complex<T>* input, unsigned count, T sign,
                                              const Complex<T>* chirp) {
    Held held{};
#pragma unroll
    for (unsigned item = 0; item < items / 2; ++item) {
      if (lane() + item * lanes < count) {
        held.at[item] = load_data(input + lane() + item * lanes);
      }
    }
#pragma unroll
    for (unsigned item = 0; item < items / 2; ++item) {
      held.at[item] = with_sign(held.at[item], sign) * load_table(chirp + lane() + item * lanes);
      held.at[item + items / 2] = held.at[item];
    }
    return held;
  }

  /// Leaves the bins `part() + parts * in_part() + k * lanes`.
  __device__ __forceinline__ static void transform(Held& held, const ConvolutionTables<T>& tables) {
    held.template start<log_parts, 1>();
#pragma unroll
    for (unsigned item = 0; item < items; ++item) {
      row()[item % parts * part_pitch + item / parts * lanes + lane()] =
          held.result(item % parts, log_parts, item / parts);
    }
    Shape::wait_for_row();
#pragma unroll
    for (unsigned item = 0; item < items; ++item) {
      held.at[item] = own_part()[item * items + in_part()];
    }
    held.merge({tables.roots, log_lanes}, log_parts, part());
    transpose_part(held);
    held.merge({tables.roots_by_lane, log_lanes}, log_lanes, lane());
  }

  /// The filter is symmetric. Reading only half of it lets the tables stay in the L1 cache.
  __device__ __forceinline__ static Held filter(const Held& held, const Complex<T>* spectrum) {
    const unsigned opposite = lanes - (part() + parts * in_part());
    const unsigned mirror = lane() == 0 ? lanes : opposite % parts * items + opposite / parts;
    Held filtered;
#pragma unroll
    for (unsigned k = 0; k < items; ++k) {
      const Complex<T>* const factor = k < items / 2 ? spectrum + lane() + k * lanes
                                                     : spectrum + mirror + (items - 1 - k) * lanes;
      filtered.at[k] = conjugate(held.result(k)) * load_table(factor);
    }
    return filtered;
  }

  __device__ __forceinline__ static void transform_back(Held& held, Roots<T> roots) {
    held.template start<log_items>();
    transpose_part(held);
    held.merge(roots, log_items, in_part());
    __syncwarp();
#pragma unroll
    for (unsigned k = 0; k < items; ++k) {
      own_part()[k * items + in_part()] = held.result(k);
    }
    Shape::wait_for_row();
    // The parts' outputs stand in for the first levels of a whole step.
    constexpr unsigned levels_done = log_items - log_parts;
#pragma unroll
    for (unsigned item = 0; item < items; ++item) {
      held.at[item] = row()[item % parts * part_pitch +
                            reverse_bits(item / parts, levels_done) * lanes + lane()];
    }
    held.template merge<log_items, levels_done>(roots, log_lanes, lane());
  }

  __device__ __forceinline__ static void store(const Held& held, Complex<T>* output, unsigned count,
                                               T sign, const Complex<T>* chirp) {
#pragma unroll
    for (unsigned k = 0; k < items / 2; ++k) {
      const Complex<T> point = conjugate(held.result(k)) * load_table(chirp + lane() + k * lanes);
      if (lane() + k * lanes < count) {
        (output + lane())[k * lanes] = with_sign(point, sign);
      }
    }
  }

 private:
  __device__ static unsigned part() { return lane() / items; }
  __device__ static unsigned in_part() { return lane() % items; }
  __device__ static Complex<T>* row() {
    return shared_points<T>() + Shape::row_in_block() * row_slots;
  }
  __device__ static Complex<T>* own_part() { return row() + part() * part_pitch; }

  __device__ __forceinline__ static void transpose_part(Held& held) {
    __syncwarp();
#pragma unroll
    for (unsigned k = 0; k < items; ++k) {
      own_part()[k * (items + 1) + in_part()] = held.result(k);
    }
    __syncwarp();
#pragma unroll
    for (unsigned item = 0; item < items; ++item) {
      held.at[item] = own_part()[in_part() * (items + 1) + item];
    }
  }
};

template <class T, unsigned LogPadded, class C = Convolution<T, LogPadded>>
__global__ void __launch_bounds__(C::threads, C::resident_blocks)
    convolve_rows(Job<T> job, ConvolutionTables<T> tables) {
  const unsigned row = blockIdx.x * C::rows + C::row_in_block();
  const unsigned count = row < job.batch ? tables.length : 0;
  const unsigned start = row * tables.length;
  // Zero, but the compiler cannot know: it would spill the chirp's values to use them twice.
  const unsigned afresh = tables.length >> 31U;

  auto held = C::load(job.input + start, count, job.input_sign, tables.chirp);
  C::transform(held, tables);
  prefetch_ahead(job, tables.length, C::rows * tables.length);
  held = C::filter(held, tables.spectrum);
  C::transform_back(held, {tables.roots, LogPadded - log_convolution_items(LogPadded)});
  C::store(held, job.output + start, count, job.output_sign, tables.chirp + afresh);
}

template <class T, unsigned LogPadded = log_shortest_convolution>
ConvolutionKernel<T> find_convolution_kernel(unsigned log_padded) {
  if constexpr (LogPadded > log_longest_row<T>) {
    return {};
  } else {
    using C = Convolution<T, LogPadded>;
    return log_padded == LogPadded
               ? C::kernel(convolve_rows<T, LogPadded>, C::row_slots, late_prefetch_mib)
               : find_convolution_kernel<T, LogPadded + 1>(log_padded);
  }
}

}  // namespace

template <class T>
ConvolutionKernel<T> convolution_kernel(unsigned log_padded) {
  return find_convolution_kernel<T>(log_padded);
}

template ConvolutionKernel<float> convolution_kernel(unsigned);
template ConvolutionKernel<double> convolution_kernel(unsigned);

}  // namespace peakline::detail::cuda_fft

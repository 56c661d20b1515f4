// Any length without a large prime factor, by decimation in frequency with radices that are chosen
// at run time. The first step reads device memory, the middle ones work in place in shared memory,
// and the last picks its inputs so that it writes device memory in order.

#include "kernels/fft/cuda/mixed_steps.cuh"

namespace peakline::detail::cuda_fft {
namespace {

template <class T, bool EndsInPrime>
inline constexpr unsigned most_mixed_threads = sizeof(T) == 4 ? 1024 : 768;
template <class T>
inline constexpr unsigned most_mixed_threads<T, true> = sizeof(T) == 4 ? 640 : 384;

/// A butterfly of the first or last step.
struct Access {
  unsigned transform;  ///< in the tile
  unsigned place;      ///< in that transform, of its first point
  unsigned start;      ///< in device memory, of that point
  bool is_present;
};

/// A tile in device memory: neighbouring columns of matrices that are `across` wide. With one
/// column to a matrix, its transforms lie back to back, and threads run along them instead.
template <class T>
class TileInMemory {
 public:
  __device__ TileInMemory(const MixedPass<T>& pass, const MixedStep<T>& step, unsigned across)
      : pass_(pass), step_(step), across_(across), first_(blockIdx.x * pass.width.value) {
    if (across != 1) {
      const unsigned column = own_column();
      column_start_ = (column - column % across) * pass.length + column % across;
    }
  }

  /// The block's size is a multiple of the width, so a thread keeps to one column.
  [[nodiscard]] __device__ unsigned own_column() const {
    return first_ + divide(threadIdx.x, pass_.width).remainder;
  }

  [[nodiscard]] __device__ unsigned stride() const { return step_.rest.value * across_; }

  [[nodiscard]] __device__ Access operator[](unsigned index) const {
    Access access{};
    if (across_ == 1) {
      const auto [transform, place] = divide(index, step_.rest);
      access = {transform, place, (first_ + transform) * pass_.length + place, false};
    } else {
      const auto [place, transform] = divide(index, pass_.width);
      access = {transform, place, column_start_ + place * across_, false};
    }
    access.is_present = index < step_.butterflies.value &&
                        first_ + access.transform < pass_.job.batch * pass_.columns;
    return access;
  }

 private:
  const MixedPass<T>& pass_;
  const MixedStep<T>& step_;
  unsigned across_;
  unsigned first_;
  unsigned column_start_ = 0;
};

template <class T>
__device__ Complex<T> between_passes(const MixedPass<T>& pass, const Complex<T>* table,
                                     unsigned row, unsigned in_done) {
  return load_table(table + (row * pass.done + in_done));
}

template <unsigned Radix, class T>
__device__ __forceinline__ void first_step(const MixedPass<T>& pass, const TileInMemory<T>& input,
                                           unsigned in_done, Complex<T>* tile) {
#pragma unroll 1
  for (unsigned index = threadIdx.x; input[index].is_present; index += blockDim.x) {
    const Access access = input[index];
    Complex<T> points[Radix];
#pragma unroll
    for (unsigned n = 0; n < Radix; ++n) {
      points[n] = load_data(pass.job.input + (access.start + n * input.stride()));
    }
    if (pass.done == 1) {
#pragma unroll
      for (Complex<T>& point : points) {
        point = with_sign(point, pass.job.input_sign);
      }
    } else {
      const Complex<T> shared = between_passes(pass, pass.by_butterfly, access.place, in_done);
      points[0] = points[0] * shared;
#pragma unroll
      for (unsigned n = 1; n < Radix; ++n) {
        points[n] = points[n] * (shared * between_passes(pass, pass.by_input, n, in_done));
      }
    }
    small_dft(points);
    twiddle_and_put(points, pass.first, access.place,
                    tile + access.place * pass.pitch + access.transform, pass.width.value);
  }
}

/// The first step of radix 1. It keeps several loads in flight, as a butterfly would.
template <class T>
__device__ __forceinline__ void copy_in(const MixedPass<T>& pass, const TileInMemory<T>& input,
                                        unsigned in_done, Complex<T>* tile) {
  constexpr unsigned at_once = 64 / sizeof(Complex<T>);
#pragma unroll 1
  for (unsigned first = threadIdx.x; input[first].is_present; first += at_once * blockDim.x) {
    Complex<T> points[at_once] = {};
#pragma unroll
    for (unsigned item = 0; item < at_once; ++item) {
      if (const Access access = input[first + item * blockDim.x]; access.is_present) {
        points[item] = load_data(pass.job.input + access.start);
      }
    }
#pragma unroll
    for (unsigned item = 0; item < at_once; ++item) {
      if (const Access access = input[first + item * blockDim.x]; access.is_present) {
        tile[access.place * pass.pitch + access.transform] =
            pass.done == 1
                ? with_sign(points[item], pass.job.input_sign)
                : points[item] * between_passes(pass, pass.by_butterfly, access.place, in_done);
      }
    }
  }
}

template <unsigned Radix, class T>
__device__ __forceinline__ void last_step(const MixedPass<T>& pass, const TileInMemory<T>& output,
                                          const Complex<T>* tile) {
#pragma unroll(Radix == 1 ? 4 : 1)
  for (unsigned index = threadIdx.x; output[index].is_present; index += blockDim.x) {
    const Access access = output[index];
    const Complex<T>* const first = tile + __ldg(pass.last_slots + access.place) + access.transform;
    Complex<T> points[Radix];
#pragma unroll
    for (unsigned n = 0; n < Radix; ++n) {
      points[n] = first[n * pass.pitch];
    }
    const auto put = [&](unsigned k, Complex<T> point) {
      pass.job.output[access.start + k * output.stride()] = with_sign(point, pass.job.output_sign);
    };
    if constexpr (Radix > largest_radix<T>) {
      odd_dft(points, put);
    } else {
      if constexpr (Radix != 1) {
        small_dft(points);
      }
#pragma unroll
      for (unsigned k = 0; k < Radix; ++k) {
        put(k, points[k]);
      }
    }
  }
}

template <class T>
__device__ __forceinline__ void run_first_step(const MixedPass<T>& pass, Complex<T>* tile) {
  const TileInMemory<T> input(pass, pass.first, pass.columns);
  const unsigned in_done = pass.done == 1 ? 0 : input.own_column() % pass.done;
  if (pass.first.radix == 1) {
    copy_in(pass, input, in_done, tile);
  } else {
    with_radix<T>(pass.first.radix,
                  [&](auto radix) { first_step<radix.value>(pass, input, in_done, tile); });
  }
}

/// Returns where the tile then is: a prime step moves it to or from a second copy.
template <class T>
__device__ __forceinline__ const Complex<T>* run_middle_steps(const MixedPass<T>& pass,
                                                              Complex<T>* copies) {
  const unsigned slots = pass.first.rest.value * pass.pitch;
  unsigned current = 0;
#pragma unroll 1
  for (unsigned index = 0; index < pass.middle_count; ++index) {
    const MixedStep<T>& step = pass.middle[index];
    if (step.radix > largest_radix<T>) {
      prime_step(pass, step, copies + current, copies + (slots - current));
      current = slots - current;
    } else {
      with_radix<T>(step.radix,
                    [&](auto radix) { step_in_place<radix.value>(pass, step, copies + current); });
    }
    __syncthreads();
  }
  return copies + current;
}

template <class T, bool EndsInPrime>
__global__ void __launch_bounds__(most_mixed_threads<T, EndsInPrime>, 1)
    run_mixed_pass(const __grid_constant__ MixedPass<T> pass) {
  run_first_step(pass, shared_points<T>());
  __syncthreads();
  prefetch_ahead(pass.job, pass.length, pass.width.value * pass.length);
  const Complex<T>* const tile = run_middle_steps(pass, shared_points<T>());
  const TileInMemory<T> output(pass, pass.last, pass.done);
  const auto finish = [&](auto radix) { last_step<radix.value>(pass, output, tile); };
  if constexpr (EndsInPrime) {
    with_prime<largest_radix<T> + 1>(pass.last.radix, finish);
  } else {
    with_radix<T, 1>(pass.last.radix, finish);
  }
}

}  // namespace

template <class T>
Kernel<MixedPass<T>> mixed_kernel(bool ends_in_prime) {
  if (ends_in_prime) {
    return {run_mixed_pass<T, true>, most_mixed_threads<T, true>};
  }
  return {run_mixed_pass<T, false>, most_mixed_threads<T, false>};
}

template Kernel<MixedPass<float>> mixed_kernel(bool);
template Kernel<MixedPass<double>> mixed_kernel(bool);

}  // namespace peakline::detail::cuda_fft

// Lengths so short that a thread holds a whole transform. Shared memory turns a warp's run of
// points into a transform for each lane, and back.

#include <peakline/cuda/warp.cuh>

#include "kernels/fft/cuda/small_dft.cuh"

namespace peakline::detail::cuda_fft {
namespace {

constexpr unsigned tiny_threads = 64;

template <class T, unsigned Length>
struct TinyRun {
  static constexpr unsigned transforms_a_lane = (64 / sizeof(Complex<T>) + Length - 1) / Length;
  static constexpr unsigned items = transforms_a_lane * Length;
  /// Odd, so that the lanes' transforms start in different banks.
  static constexpr unsigned pitch = Length | 1U;
  static constexpr unsigned slots = transforms_a_lane * cu::warp_size * pitch;

  __device__ static unsigned slot(unsigned item) {
    const unsigned point = item * cu::warp_size + cu::lane_index();
    return point + point / Length * (pitch - Length);
  }
};

template <class T, unsigned Length>
__global__ void __launch_bounds__(tiny_threads) transform_tiny(Job<T> job) {
  using Run = TinyRun<T, Length>;
  Complex<T>* const run = shared_points<T>() + cu::warp_index() * Run::slots;
  const unsigned first =
      (blockIdx.x * tiny_threads + threadIdx.x - cu::lane_index()) * Run::items + cu::lane_index();
  const unsigned left = max(job.batch * Length, first) - first;
  const auto is_present = [&](unsigned item) { return item * cu::warp_size < left; };

  Complex<T> loaded[Run::items] = {};
#pragma unroll
  for (unsigned item = 0; item < Run::items; ++item) {
    if (is_present(item)) {
      loaded[item] = load_data(job.input + first + item * cu::warp_size);
    }
  }
#pragma unroll
  for (unsigned item = 0; item < Run::items; ++item) {
    run[Run::slot(item)] = with_sign(loaded[item], job.input_sign);
  }
  __syncwarp();
#pragma unroll
  for (unsigned transform = 0; transform < Run::transforms_a_lane; ++transform) {
    Complex<T>* const own = run + (transform * cu::warp_size + cu::lane_index()) * Run::pitch;
    Complex<T> points[Length];
#pragma unroll
    for (unsigned n = 0; n < Length; ++n) {
      points[n] = own[n];
    }
    small_dft(points);
#pragma unroll
    for (unsigned k = 0; k < Length; ++k) {
      own[k] = points[k];
    }
  }
  __syncwarp();
#pragma unroll
  for (unsigned item = 0; item < Run::items; ++item) {
    if (is_present(item)) {
      job.output[first + item * cu::warp_size] = with_sign(run[Run::slot(item)], job.output_sign);
    }
  }
}

template <class T, unsigned Length = 2>
Kernel<Job<T>> find_tiny_kernel(std::size_t length) {
  if constexpr (Length > longest_tiny) {
    return {};
  } else {
    using Run = TinyRun<T, Length>;
    if (length != Length) {
      return find_tiny_kernel<T, Length + 1>(length);
    }
    return {.function = transform_tiny<T, Length>,
            .threads = tiny_threads,
            .shared_bytes = tiny_threads / cu::warp_size * Run::slots * sizeof(Complex<T>),
            .points = tiny_threads * Run::items};
  }
}

}  // namespace

template <class T>
Kernel<Job<T>> tiny_kernel(std::size_t length) {
  return find_tiny_kernel<T>(length);
}

template Kernel<Job<float>> tiny_kernel(std::size_t);
template Kernel<Job<double>> tiny_kernel(std::size_t);

}  // namespace peakline::detail::cuda_fft

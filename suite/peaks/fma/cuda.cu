#include <cuda_fp16.h>

#include <peakline/cuda/runtime.cuh>
#include <type_traits>

#include "peaks/fma/fma.hpp"

namespace peakline::suite {
namespace {

// A CUDA thread has no vectors but pairs of halves, so other widths only add independent values.
template <class T>
struct Arithmetic {
  static constexpr unsigned lanes = 1;
  static T from(float value) { return static_cast<T>(value); }
  __device__ static T counting_from(unsigned first) {
    return static_cast<T>(static_cast<float>(first));
  }
  __device__ static unsigned sum(T value) {
    return static_cast<unsigned>(static_cast<float>(value));
  }

  __device__ static T multiply_add(T a, T b, T c) {
    if constexpr (std::is_same_v<T, __half>) {
      return __hfma(a, b, c);
    } else if constexpr (std::is_integral_v<T>) {
      return a * b + c;
    } else {
      return fma(a, b, c);
    }
  }
};

template <>
struct Arithmetic<__half2> {
  static constexpr unsigned lanes = 2;
  static __half2 from(float value) { return __float2half2_rn(value); }
  __device__ static __half2 counting_from(unsigned first) {
    return __floats2half2_rn(static_cast<float>(first), static_cast<float>(first + 1));
  }
  __device__ static unsigned sum(__half2 pair) {
    return static_cast<unsigned>(__low2float(pair) + __high2float(pair));
  }
  __device__ static __half2 multiply_add(__half2 a, __half2 b, __half2 c) {
    return __hfma2(a, b, c);
  }
};

template <class T, unsigned Count>
__global__ void __launch_bounds__(gpu_group_size)
    rotate(std::uint32_t* sums, unsigned rotations, T factor, T term, T last_term) {
  using Math = Arithmetic<T>;
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  T values[Count];
#pragma unroll
  for (unsigned i = 0; i < Count; ++i) {
    values[i] = Math::counting_from(i * Math::lanes + thread % thread_variety);
  }
  // The loop's own instructions take issue slots, so each turn holds about a thousand others.
  constexpr unsigned rotations_per_turn = (std::is_same_v<T, std::int64_t> ? 16 : 64) / Count;
#pragma unroll rotations_per_turn
  for (unsigned rotation = 0; rotation < rotations; ++rotation) {
#pragma unroll
    for (unsigned step = 1; step <= steps_per_rotation; ++step) {
#pragma unroll
      for (T& value : values) {
        value = Math::multiply_add(value, factor, step == steps_per_rotation ? last_term : term);
      }
    }
  }
  unsigned sum = 0;
#pragma unroll
  for (const T& value : values) {
    sum += Math::sum(value);
  }
  sums[thread] = sum;
}

template <class T, unsigned Count, unsigned... Larger>
void launch_one_of(Stream& stream, const FmaLaunch& launch) {
  using Math = Arithmetic<T>;
  if (launch.shape.values() == Count * Math::lanes) {
    rotate<T, Count><<<static_cast<unsigned>(launch.sums.size() / gpu_group_size), gpu_group_size,
                       0, cu::handle(stream)>>>(launch.sums.data(), launch.rotations,
                                                Math::from(launch.factor), Math::from(launch.term),
                                                Math::from(launch.last_term));
    cu::check_launch("peak.fma");
  } else if constexpr (sizeof...(Larger) != 0) {
    launch_one_of<T, Larger...>(stream, launch);
  } else {
    throw Unsupported("width x chains is more than the " + std::to_string(Count * Math::lanes) +
                      " values that a thread keeps in this type");
  }
}

template <class T>
void launch_as(Stream& stream, const FmaLaunch& launch) {
  launch_one_of<T, 1, 2, 4, 8, 12, 16, 24, 32, 48, 64>(stream, launch);
}

}  // namespace

void run_fma_cuda(Stream& stream, const FmaLaunch& launch) {
  if (launch.type == FmaType::f32) {
    launch_as<float>(stream, launch);
  } else if (launch.type == FmaType::f64) {
    launch_as<double>(stream, launch);
  } else if (launch.type == FmaType::i32) {
    launch_as<std::int32_t>(stream, launch);
  } else if (launch.type == FmaType::i64) {
    launch_one_of<std::int64_t, 1, 2, 4, 8, 12, 16>(stream, launch);
  } else if (launch.shape.width == 1) {
    launch_one_of<__half, 1, 2, 4, 8, 12, 16>(stream, launch);
  } else {
    launch_as<__half2>(stream, launch);
  }
}

}  // namespace peakline::suite

#pragma once

// The function objects that CUB and Thrust both take.

#include <cstdint>

namespace peakline::suite {

template <class T>
struct IsUnder {
  T operand;
  __host__ __device__ bool operator()(T value) const { return value < operand; }
};

template <class T>
struct SquareOrMagnitude {
  bool squares;
  __host__ __device__ T operator()(T value) const {
    const T magnitude = value < 0 ? -value : value;
    return squares ? value * value : magnitude;
  }
};

template <class T>
struct ProductAt {
  const T* left;
  const T* right;
  __host__ __device__ T operator()(std::int32_t index) const { return left[index] * right[index]; }
};

template <class T>
struct ViolatesHeap {
  const T* heap;
  bool by_greater;
  __host__ __device__ bool operator()(std::int32_t child) const {
    const T parent = heap[static_cast<std::uint32_t>(child - 1) / 2];
    return by_greater ? parent > heap[child] : parent < heap[child];
  }
};

}  // namespace peakline::suite

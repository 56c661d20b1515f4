#pragma once

// Room for trivially copyable values, whose type need not have a default constructor.

#include <cuda_runtime.h>

#include <cstring>

namespace peakline::detail {

/// For shared memory, which can run no constructor.
template <class T, unsigned Size>
class SharedArray {
 public:
  __device__ T& operator[](unsigned index) { return reinterpret_cast<T*>(bytes_)[index]; }

 private:
  alignas(16) alignas(T) unsigned char bytes_[Size * sizeof(T)];
};

/// A value as the 32-bit words that shuffles and the board move.
template <class T>
struct Words {
  static constexpr unsigned size = (sizeof(T) + 3) / 4;
  unsigned words[size];

  __device__ static Words of(const T& value) {
    Words result{};
    memcpy(result.words, &value, sizeof(T));
    return result;
  }

  /// `any` only saves constructing a `T`.
  __device__ T value(T any) const {
    memcpy(static_cast<void*>(&any), words, sizeof(T));
    return any;
  }
};

}  // namespace peakline::detail

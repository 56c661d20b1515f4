#pragma once

// Types and operators that the library does not know. None of the operators commutes.

#include <cuda_runtime.h>

#include <cstdint>
#include <cstring>
#include <peakline/benchmark/case.hpp>
#include <vector>

namespace peakline::test {

/// `Pairs` maps x -> scale * x + shift, in wrapping arithmetic, and a count that makes the size
/// odd. It has no default constructor.
template <class Word, unsigned Pairs>
struct Maps {
  Word scale[Pairs];
  Word shift[Pairs];
  Word count;

  /// 0 gives the identity.
  __host__ __device__ explicit Maps(std::uint64_t bits) : count(bits == 0 ? 0 : 1) {
    for (unsigned i = 0; i < Pairs; ++i) {
      scale[i] = static_cast<Word>(bits >> i | 1U);
      shift[i] = static_cast<Word>(bits >> (20 + i));
    }
  }

  __host__ __device__ bool operator<(const Maps& other) const { return shift[0] < other.shift[0]; }
};

__extension__ using Wide = unsigned __int128;

struct Then {
  template <class Word, unsigned Pairs>
  __host__ __device__ auto operator()(Maps<Word, Pairs> first,
                                      const Maps<Word, Pairs>& second) const {
    for (unsigned i = 0; i < Pairs; ++i) {
      first.shift[i] = static_cast<Word>(first.shift[i] * second.scale[i] + second.shift[i]);
      first.scale[i] = static_cast<Word>(first.scale[i] * second.scale[i]);
    }
    first.count = static_cast<Word>(first.count + second.count);
    return first;
  }

  /// The shift is the high half, and the scale is one more than twice the low half.
  __host__ __device__ Wide operator()(Wide first, Wide second) const {
    const auto low = [](Wide value) { return static_cast<std::uint64_t>(value); };
    const std::uint64_t scale = 2 * low(second) + 1;
    return Wide{low(first >> 64U) * scale + low(second >> 64U)} << 64U |
           (low(first) * scale + low(second));
  }
};

template <class T>
std::vector<T> own_values(std::size_t count) {
  std::vector<T> values;
  values.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    if constexpr (sizeof(T) == sizeof(Wide)) {
      values.push_back(Wide{random_bits(i)} << 64U | random_bits(~i));
    } else {
      values.emplace_back(random_bits(i));
    }
  }
  return values;
}

/// The index of the first element that differs, or the size of `expected` if none does.
template <class T>
std::size_t first_difference(const std::vector<T>& found, const std::vector<T>& expected) {
  std::size_t at = 0;
  while (at < expected.size() &&
         std::memcmp(static_cast<const void*>(&found.at(at)), &expected[at], sizeof(T)) == 0) {
    ++at;
  }
  return at;
}

}  // namespace peakline::test

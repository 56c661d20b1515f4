#pragma once

#include <peakline/detail/tuned.hpp>

#include "kernels/sort/cuda/job.cuh"
#include "runtime/cuda/stream.hpp"

namespace peakline::detail::radix {

/// When a sort samples its keys to look for a faster way than digit by digit.
enum class Surveying : std::uint8_t { if_large, always };

/// Queues a sort. It is compiled, in keys.cu and pairs*.cu, for unsigned 32- and 64-bit integers.
template <class Key, class Value>
void sort(CudaStream& stream, const Job<Key, Value>& job, const Tuned& tuned,
          Surveying surveying = Surveying::if_large);

template <class Key, class Value>
void sort_pairs_in_place(CudaStream& stream, Arrays<Key, Value> arrays, std::size_t count,
                         KeyCode<Key> code, unsigned places = all_places<Key>,
                         const Tuned& tuned = {}) {
  sort(stream,
       Job<Key, Value>{
           .input = arrays, .output = arrays, .count = count, .code = code, .places = places},
       tuned);
}

}  // namespace peakline::detail::radix

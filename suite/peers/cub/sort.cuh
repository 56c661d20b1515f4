#pragma once

#include <cub/device/device_radix_sort.cuh>

#include "peers/cub/call.cuh"
#include "sort.hpp"

namespace peakline::suite {

#ifdef PEAKLINE_FEW_PEER_TYPES
inline constexpr bool has_wide_values = false;
#else
inline constexpr bool has_wide_values = true;
#endif

/// With a DoubleBuffer CUB may overwrite its input, and leaves the result in either half.
template <class Count, class T>
std::function<void(Stream&)> prepare_cub_sort(Sort<T>& job, Case& setup) {
  const std::size_t count = job.keys.size();
  return timed_cub_call(setup, count,
                        [&job, count, spare = setup.scratch<T>(count).data()](
                            void* storage, std::size_t& bytes, auto, cudaStream_t stream) {
                          cub::DoubleBuffer<T> keys(job.keys.data(), spare);
                          const cudaError_t status = cub::DeviceRadixSort::SortKeys(
                              storage, bytes, keys, static_cast<Count>(count), 0, 8 * sizeof(T),
                              stream);
                          job.sorted_keys = cuda_span(keys.Current(), count);
                          return status;
                        });
}

template <class Count, class T, class Value>
std::function<void(Stream&)> prepare_cub_sort(Sort<T>& job, Places<Value>& places, Case& setup) {
  const std::size_t count = job.keys.size();
  return timed_cub_call(setup, count,
                        [&job, &places, count, spare_keys = setup.scratch<T>(count).data(),
                         spare_values = setup.scratch<Value>(count).data()](
                            void* storage, std::size_t& bytes, auto, cudaStream_t stream) {
                          cub::DoubleBuffer<T> keys(job.keys.data(), spare_keys);
                          cub::DoubleBuffer<Value> values(places.values.data(), spare_values);
                          const cudaError_t status = cub::DeviceRadixSort::SortPairs(
                              storage, bytes, keys, values, static_cast<Count>(count), 0,
                              8 * sizeof(T), stream);
                          job.sorted_keys = cuda_span(keys.Current(), count);
                          places.sorted_values = cuda_span(values.Current(), count);
                          return status;
                        });
}

/// Each pair of types costs seconds to compile, so only unsigned keys get 64-bit values.
template <class Count, class T>
std::function<void(Stream&)> prepare_cub_sort(SortPairs<T>& job, Case& setup) {
  if (job.wide.values.empty()) {
    return prepare_cub_sort<Count>(job, job.narrow, setup);
  }
  if constexpr (has_wide_values && std::is_unsigned_v<T>) {
    return prepare_cub_sort<Count>(job, job.wide, setup);
  } else {
    throw Unsupported("this build has no CUB sort of these keys with 64-bit values");
  }
}

/// CUB picks its tiles by the width of `Count`, and neither width is always the faster.
template <class Count, class... T>
void register_cub_sorts(Registry& registry, Types<T...> types) {
  Implementation cub = cub_peer();
  cub.name += sizeof(Count) == 8 ? "_count64" : "";
  const auto prepare = [](auto& job, Case& setup) { return prepare_cub_sort<Count>(job, setup); };
  registry.prepare<Sort>(cub, types, prepare);
  registry.prepare<SortPairs>(cub, types, prepare);
}

}  // namespace peakline::suite

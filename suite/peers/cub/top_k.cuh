#pragma once

#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_segmented_radix_sort.cuh>
#if __has_include(<cub/device/device_topk.cuh>)
#include <cub/device/device_topk.cuh>
#define PEAKLINE_CUB_HAS_TOP_K
#endif

#include "peers/cub/sort.cuh"
#include "top_k.hpp"

namespace peakline::suite {

using CubCall = std::function<void(Stream&)>;

/// Keys and their places in their rows.
template <class T>
struct CubPairs {
  T* keys;
  std::uint32_t* places;

  CubPairs(Case& setup, std::size_t count)
      : keys(setup.scratch<T>(count).data()), places(setup.scratch<std::uint32_t>(count).data()) {}
};

template <class T>
__global__ void reverse_row_ends(CubPairs<T> ascending, std::size_t length, std::size_t k,
                                 std::size_t count, T* values, std::uint64_t* indices) {
  if (const std::size_t to = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; to < count) {
    const std::size_t from = (to / k + 1) * length - 1 - to % k;
    values[to] = ascending.keys[from];
    indices[to] = ascending.places[from];
  }
}

/// Sorts rows of `length` pairs, then takes the end of each. Ascending, to share the kernels of
/// `sort_pairs`.
template <class T>
CubCall top_k_by_sorting(const TopK<T>& job, Case& setup, const T* keys,
                         const std::uint32_t* places, std::size_t length) {
  const std::size_t count = job.rows * length;
  if (job.rows > 1 && count > std::numeric_limits<int>::max()) {
    throw Unsupported("CUB's segmented sort is built for fewer than 2^31 keys");
  }
  const CubPairs<T> sorted(setup, count);
  const int* starts =
      setup.input<int>(job.rows + 1, [=](std::size_t row) { return row * length; }).data();
  const CubCall sort = timed_cub_call(
      setup, count,
      [=, rows = job.rows](void* storage, std::size_t& bytes, auto, cudaStream_t stream) {
        if (rows == 1) {
          return cub::DeviceRadixSort::SortPairs(storage, bytes, keys, sorted.keys, places,
                                                 sorted.places, static_cast<std::uint32_t>(count),
                                                 0, 8 * sizeof(T), stream);
        }
        return cub::DeviceSegmentedRadixSort::SortPairs(
            storage, bytes, keys, sorted.keys, places, sorted.places, static_cast<int>(count),
            static_cast<int>(rows), starts, starts + 1, 0, 8 * sizeof(T), stream);
      });
  return [=, &job](Stream& stream) {
    sort(stream);
    constexpr unsigned threads = 256;
    const auto blocks = static_cast<unsigned>((job.values.size() + threads - 1) / threads);
    reverse_row_ends<<<blocks, threads, 0, cu::handle(stream)>>>(
        sorted, length, job.k, job.values.size(), job.values.data(), job.indices.data());
    cu::check_launch("reverse_row_ends");
  };
}

template <class T>
CubCall top_k_by_sorting(const TopK<T>& job, Case& setup) {
  const auto place_of = [&](std::size_t index) { return index % job.length; };
  return top_k_by_sorting(job, setup, job.input.data(),
                          setup.input<std::uint32_t>(job.input.size(), place_of).data(),
                          job.length);
}

#ifdef PEAKLINE_CUB_HAS_TOP_K

/// DeviceTopK takes one row a call.
template <class T, class Index>
CubCall select_each_row(const TopK<T>& job, Case& setup, T* values, Index* indices) {
  return timed_cub_call(
      setup, job.length, [=, &job](void* storage, std::size_t& bytes, auto, cudaStream_t stream) {
        namespace execution = ::cuda::execution;
        const ::cuda::std::execution::env environment{
            ::cuda::stream_ref{stream}, execution::require(execution::determinism::not_guaranteed,
                                                           execution::output_ordering::unsorted)};
        cudaError_t status = cudaSuccess;
        for (std::size_t row = 0; row < job.rows && status == cudaSuccess; ++row) {
          status = cub::DeviceTopK::MaxPairs(
              storage, bytes, job.input.data() + row * job.length, values + row * job.k,
              thrust::counting_iterator<std::uint32_t>(0), indices + row * job.k,
              static_cast<std::uint32_t>(job.length), static_cast<std::uint32_t>(job.k),
              environment);
        }
        return status;
      });
}

template <class T>
CubCall top_k_by_selection(const TopK<T>& job, Case& setup) {
  if (!job.sorted) {
    return select_each_row(job, setup, job.values.data(), job.indices.data());
  }
  const CubPairs<T> chosen(setup, job.values.size());
  return [select = select_each_row(job, setup, chosen.keys, chosen.places),
          sort = top_k_by_sorting(job, setup, chosen.keys, chosen.places, job.k)](Stream& stream) {
    select(stream);
    sort(stream);
  };
}

#endif

/// Where CUB has two ways, the one that is faster on this case. The counter `method` names it.
template <class T>
CubCall fastest_top_k(const TopK<T>& job, Case& setup) {
  static_cast<void>(peer_count(job.length));  // refuses longer rows
  setup.counter("method", "sort");
#ifdef PEAKLINE_CUB_HAS_TOP_K
  constexpr std::size_t most_calls = 1024;
  constexpr std::size_t long_row = std::size_t{1} << 20U;  // which sorting cannot win for a small k
  if (job.rows <= most_calls || job.length >= long_row) {
    const bool may_lose = job.length < long_row || job.k > job.length / 16;
    CubCall sort = may_lose ? top_k_by_sorting(job, setup) : CubCall{};
    CubCall select = top_k_by_selection(job, setup);
    if (sort && setup.time(sort) < setup.time(select)) {
      return sort;
    }
    setup.counter("method", "DeviceTopK");
    return select;
  }
#endif
  return top_k_by_sorting(job, setup);
}

template <class... T>
void register_cub_top_k(Registry& registry, Types<T...> types) {
  registry.prepare<TopK>(cub_peer(), types, [](auto& job, Case& setup) {
    return [&job, call = fastest_top_k(job, setup)](Stream& stream) {
      job.breaks_ties_freely = true;
      call(stream);
    };
  });
}

}  // namespace peakline::suite

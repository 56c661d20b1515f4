#include "kernels/sort/cuda/sample_sort/sample_sort.hpp"
#include "kernels/sort/cuda/sort.cuh"
#include "kernels/sort/sort.hpp"
#include "kernels/sort/tuned.hpp"

namespace peakline::detail {

void sort_cuda(Stream& stream, const SortCall& call) {
  const Tuned tuned = tuned_for(stream, call);
  if (sample_sort::try_sort(stream, call, tuned)) {
    return;
  }
  visit_key_code(call.type, call.order, [&]<class Key>(KeyCode<Key> code) {
    radix::sort(CudaStream::of(stream),
                radix::Job<Key, radix::NoValue>{.input = {Span<Key>(call.input).data(), nullptr},
                                                .output = {Span<Key>(call.output).data(), nullptr},
                                                .count = call.count(),
                                                .code = code,
                                                .places = radix::all_places<Key>},
                tuned);
  });
}

void sort_pairs_cuda(Stream& stream, const SortPairsCall& call) {
  visit_key_code(call.type, call.order, [&]<class Key>(KeyCode<Key> code) {
    const auto sort_with = [&]<class Value>(Span<Value> values) {
      radix::sort_pairs_in_place<Key, Value>(
          CudaStream::of(stream), {Span<Key>(call.keys).data(), values.data()}, call.count(), code,
          radix::all_places<Key>, tuned_for(stream, call));
    };
    if (call.value_size == sizeof(std::uint32_t)) {
      sort_with(Span<std::uint32_t>(call.values));
    } else {
      sort_with(Span<std::uint64_t>(call.values));
    }
  });
}

}  // namespace peakline::detail

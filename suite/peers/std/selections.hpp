#pragma once

// The standard algorithms that pick elements out, with no execution policy or with one.

#include <algorithm>
#include <cstdint>
#include <functional>

#include "arg_reduce.hpp"
#include "compact.hpp"
#include "is_heap.hpp"

namespace peakline::suite {

template <class T, class... Policy>
void standard_compact(const Compact<T>& job, const Policy&... policy) {
  const T* first = job.input.data();
  const T* last = first + job.input.size();
  T* output = job.output.data();
  const T* end = nullptr;
  if (job.flags.empty() && job.in_place) {
    end = std::remove_if(policy..., output, output + job.output.size(),
                         [](T value) { return value >= Compact<T>::operand; });
  } else if (job.flags.empty()) {
    end = std::copy_if(policy..., first, last, output,
                       [](T value) { return value < Compact<T>::operand; });
  } else if (!job.in_place) {
    end = std::copy_if(
        policy..., first, last, output,
        [first, flags = job.flags.data()](const T& value) { return flags[&value - first] != 0; });
  } else {
    throw Unsupported("the standard library has no compaction by flags in place");
  }
  *job.count.data() = static_cast<std::uint64_t>(end - output);
}

template <class T, class... Policy>
void standard_is_heap(const IsHeap<T>& job, const Policy&... policy) {
  const T* first = job.input.data();
  const T* last = first + job.input.size();
  const T* end = job.has_predicate ? std::is_heap_until(policy..., first, last, std::greater<T>{})
                                   : std::is_heap_until(policy..., first, last);
  *job.length.data() = static_cast<std::uint64_t>(end - first);
}

template <class T, class... Policy>
void standard_arg_reduce(const ArgReduce<T>& job, const Policy&... policy) {
  const T* first = job.input.data();
  const T* last = first + job.input.size();
  const T* found = job.op == ReduceOp::min ? std::min_element(policy..., first, last)
                                           : std::max_element(policy..., first, last);
  *job.value.data() = *found;
  *job.index.data() = static_cast<std::uint64_t>(found - first);
}

template <class... T, class... Policy>
void implement_standard_selections(Registry& registry, const Implementation& library,
                                   Types<T...> types, const Policy&... policy) {
  registry.implement<Compact>(library, types,
                              [=](auto& job, Stream&) { standard_compact(job, policy...); });
  registry.implement<IsHeap>(library, types,
                             [=](auto& job, Stream&) { standard_is_heap(job, policy...); });
  registry.implement<ArgReduce>(library, types,
                                [=](auto& job, Stream&) { standard_arg_reduce(job, policy...); });
}

}  // namespace peakline::suite

#pragma once

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <numeric>

#include "peers/peer.hpp"
#include "peers/std/module.hpp"
#include "reduce.hpp"
#include "scan.hpp"
#include "transform_reduce.hpp"

namespace peakline::suite {

[[nodiscard]] inline std::string standard_library_version() {
#ifdef _GLIBCXX_RELEASE
  return "libstdc++ " + std::to_string(_GLIBCXX_RELEASE);
#else
  return "libc++ " + std::to_string(_LIBCPP_VERSION);
#endif
}

/// The standard algorithms, with no execution policy or with one.
template <class T, class... Policy>
void standard_reduce(const Reduce<T>& job, const Policy&... policy) {
  const T* first = job.input.data();
  const auto with = [&](auto op) {
    *job.output.data() =
        std::reduce(policy..., first, first + job.input.size(), initial_value<T>(job.op), op);
  };
  switch (job.op) {
    case ReduceOp::sum: return with(std::plus<T>{});
    case ReduceOp::min: return with([](T a, T b) { return std::min(a, b); });
    case ReduceOp::max: return with([](T a, T b) { return std::max(a, b); });
  }
}

template <class T, class... Policy>
void standard_scan(const Scan<T>& job, const Policy&... policy) {
  const T* first = job.input.data();
  if (job.kind == ScanKind::inclusive) {
    std::inclusive_scan(policy..., first, first + job.input.size(), job.output.data());
  } else {
    std::exclusive_scan(policy..., first, first + job.input.size(), job.output.data(), T{0});
  }
}

template <class T, class... Policy>
void standard_transform_reduce(const TransformReduce<T>& job, const Policy&... policy) {
  const T* first = job.input.data();
  const T* last = first + job.input.size();
  T& sum = *job.output.data();
  if (!job.factors.empty()) {
    sum = std::transform_reduce(policy..., first, last, job.factors.data(), T{0});
  } else if (job.transform == Transform::square) {
    sum = std::transform_reduce(policy..., first, last, T{0}, std::plus<T>{},
                                [](T x) { return x * x; });
  } else if constexpr (std::is_signed_v<T>) {
    sum = std::transform_reduce(policy..., first, last, T{0}, std::plus<T>{},
                                [](T x) { return std::abs(x); });
  } else {
    sum = std::reduce(policy..., first, last);
  }
}

template <class SumTypes, class TransformTypes, class... Policy>
void implement_standard_sums(Registry& registry, const Implementation& library,
                             const Policy&... policy) {
  registry.implement<Reduce>(library, SumTypes{},
                             [=](auto& job, Stream&) { standard_reduce(job, policy...); });
  registry.implement<Scan>(library, SumTypes{},
                           [=](auto& job, Stream&) { standard_scan(job, policy...); });
  registry.implement<TransformReduce>(library, TransformTypes{}, [=](auto& job, Stream&) {
    standard_transform_reduce(job, policy...);
  });
}

}  // namespace peakline::suite

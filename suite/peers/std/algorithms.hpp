#pragma once

#include <algorithm>
#include <functional>
#include <numeric>

#include "peers/peer.hpp"
#include "peers/std/module.hpp"
#include "reduce.hpp"
#include "scan.hpp"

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

template <class... Policy>
void implement_with_standard_library(Registry& registry, const Implementation& library,
                                     const Policy&... policy) {
  registry.implement<Reduce>(library, NumberTypes{},
                             [=](auto& job, Stream&) { standard_reduce(job, policy...); });
  registry.implement<Scan>(library, NumberTypes{},
                           [=](auto& job, Stream&) { standard_scan(job, policy...); });
}

}  // namespace peakline::suite

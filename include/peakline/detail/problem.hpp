#pragma once

// A benchmark's problem and implementations with their types erased.

#include <concepts>
#include <functional>
#include <memory>
#include <peakline/benchmark/case.hpp>
#include <peakline/benchmark/check.hpp>
#include <string>
#include <type_traits>
#include <typeindex>
#include <utility>

namespace peakline::detail {

template <class P>
concept Problem = std::constructible_from<P, Case&> && requires(const P& problem, Stream& stream) {
  { problem.work() } -> std::same_as<Work>;
  { problem.check(stream) } -> std::convertible_to<Mismatch>;
};

struct ProblemType {
  std::type_index identity;
  std::string type_name;  ///< its value of the `type` axis, if there is one
  std::shared_ptr<void> (*create)(Case&);
  Work (*work)(const void*);
  Mismatch (*check)(const void*, Stream&);
};

template <Problem P>
ProblemType erase_problem(std::string type_name) {
  return {typeid(P), std::move(type_name),
          [](Case& setup) -> std::shared_ptr<void> { return std::make_shared<P>(setup); },
          [](const void* problem) { return static_cast<const P*>(problem)->work(); },
          [](const void* problem, Stream& stream) -> Mismatch {
            return static_cast<const P*>(problem)->check(stream);
          }};
}

using TimedCall = std::function<void(Stream&)>;
using Prepare = std::function<TimedCall(void* problem, Case&)>;

template <class P, class Call>
Prepare erase_call(Call call) {
  return [call = std::move(call)](void* problem, Case& /*setup*/) -> TimedCall {
    return [call, problem](Stream& stream) { call(*static_cast<P*>(problem), stream); };
  };
}

template <class P, class SetUp>
Prepare erase_set_up(SetUp set_up) {
  return [set_up = std::move(set_up)](void* problem, Case& setup) -> TimedCall {
    // Shared, because the call may own what cannot be copied.
    using Call = std::invoke_result_t<const SetUp&, P&, Case&>;
    return [call = std::make_shared<Call>(set_up(*static_cast<P*>(problem), setup))](
               Stream& stream) { (*call)(stream); };
  };
}

template <class T>
std::string type_name() {
  if constexpr (std::is_floating_point_v<T>) {
    return 'f' + std::to_string(8 * sizeof(T));
  } else if constexpr (std::is_integral_v<T>) {
    return (std::is_signed_v<T> ? 'i' : 'u') + std::to_string(8 * sizeof(T));
  } else {
    return std::string(T::name);
  }
}

}  // namespace peakline::detail

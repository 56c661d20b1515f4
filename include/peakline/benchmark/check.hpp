#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <peakline/benchmark/terms.hpp>
#include <peakline/span.hpp>
#include <peakline/stream.hpp>
#include <span>
#include <string>
#include <type_traits>

namespace peakline {

/// What is wrong with an output, or nothing if it is right.
using Mismatch = std::optional<std::string>;

namespace detail {

[[nodiscard]] Mismatch check_ranges(
    Stream& stream, const Bytes& bytes, std::size_t element_size,
    const std::function<Mismatch(const void*, std::size_t, std::size_t)>& check);
[[nodiscard]] std::string describe_mismatch(std::size_t index, const Value& found,
                                            const Value& expected);

template <class T>
Value shown(T number) {
  return std::is_integral_v<T> ? Value(std::to_string(number)) : Value(static_cast<double>(number));
}

}  // namespace detail

/// "element 7 is 1, not 2"
template <class T>
[[nodiscard]] Mismatch mismatch_at(std::size_t index, T found, T expected) {
  return detail::describe_mismatch(index, detail::shown(found), detail::shown(expected));
}

/// Brings `output` to the host piece by piece, and calls `check(first_index, values)` for ranges
/// that cover it, from several threads. Returns the earliest range's mismatch.
template <class T, class Check>
[[nodiscard]] Mismatch check_ranges(Stream& stream, Span<T> output, const Check& check) {
  return detail::check_ranges(stream, output.bytes(), sizeof(T),
                              [&](const void* values, std::size_t first, std::size_t length) {
                                return check(first,
                                             std::span(static_cast<const T*>(values), length));
                              });
}

/// Every element must be `expected(index)`, or within `relative_error` of it. NaN never is.
template <class T, class Expected>
[[nodiscard]] Mismatch check_each(Stream& stream, Span<T> output, const Expected& expected,
                                  double relative_error = 0) {
  using Number = std::remove_const_t<T>;
  return check_ranges(
      stream, output, [&](std::size_t first, std::span<const Number> values) -> Mismatch {
        for (std::size_t i = 0; i < values.size(); ++i) {
          const auto wanted = static_cast<Number>(expected(first + i));
          if (values[i] == wanted) {
            continue;
          }
          const double error =
              std::abs(static_cast<double>(values[i]) / static_cast<double>(wanted) - 1);
          if (const bool is_near = error < relative_error; !is_near) {
            return mismatch_at(first + i, values[i], wanted);
          }
        }
        return std::nullopt;
      });
}

}  // namespace peakline

#pragma once

#include <cstdint>
#include <peakline/benchmark.hpp>
#include <peakline/lu.hpp>

namespace peakline::suite {

using LuTypes = Types<double, float>;

/// Factors `matrices` in place, as LAPACK's `getrf` does.
template <class T>
struct Lu {
  Matrices shape;          ///< `leading` is `n`
  Span<const T> original;  ///< copied to `matrices` before every call
  Span<T> matrices;
  Span<std::int32_t> pivots;
  Span<std::int32_t> info;
  /// A call with 64-bit pivots points this at them, and the check reads them in place of `pivots`.
  Span<const std::int64_t> wide_pivots;

  explicit Lu(Case& setup);
  Lu(const Lu&) = delete;
  Lu& operator=(const Lu&) = delete;

  [[nodiscard]] Work work() const;
  [[nodiscard]] Mismatch check(Stream& stream) const;

 private:
  Case* setup_;
};

}  // namespace peakline::suite

#pragma once

#include <peakline/scan.hpp>
#include <vector>

#include <peakline/detail/operators.hpp>

namespace peakline::detail {

/// The serial definition that every back end is tested against.
template <class T>
[[nodiscard]] std::vector<T> reference_scan(std::vector<T> values, ScanKind kind) {
  Wrapping<T> running = 0;
  for (T& value : values) {
    const Wrapping<T> before = running;
    running += static_cast<Wrapping<T>>(value);
    value = static_cast<T>(kind == ScanKind::inclusive ? running : before);
  }
  return values;
}

}  // namespace peakline::detail

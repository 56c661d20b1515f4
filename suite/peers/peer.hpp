#pragma once

#include <limits>
#include <peakline/benchmark.hpp>
#include <string>

namespace peakline::suite {

[[nodiscard]] inline Implementation peer(std::string name, Backend backend, std::string version) {
  return {.name = std::move(name),
          .backend = backend,
          .role = Role::peer,
          .version = std::move(version)};
}

[[nodiscard]] inline std::string dotted(int major, int minor, int patch) {
  return std::to_string(major) + '.' + std::to_string(minor) + '.' + std::to_string(patch);
}

/// The initial value that a library's reduce needs.
template <class T>
[[nodiscard]] constexpr T initial_value(ReduceOp op) {
  if (op == ReduceOp::sum) {
    return 0;
  }
  return op == ReduceOp::min ? std::numeric_limits<T>::max() : std::numeric_limits<T>::lowest();
}

}  // namespace peakline::suite

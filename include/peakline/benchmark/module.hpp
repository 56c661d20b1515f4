#pragma once

#include <peakline/benchmark/registry.hpp>

namespace peakline::detail {

/// Raised whenever a type that modules see changes its layout.
inline constexpr int module_interface = 4;

}  // namespace peakline::detail

extern "C" {

/// A module is a shared library that defines this function. A program defines it too, and links
/// `peakline::main`.
[[gnu::visibility("default")]] void peakline_register(peakline::Registry& registry);

/// Compiled into every module, so that one built against other headers is refused.
[[gnu::visibility("default"), gnu::used]] inline int peakline_module_interface() {
  return peakline::detail::module_interface;
}
}

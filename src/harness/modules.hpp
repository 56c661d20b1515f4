#pragma once

#include <string>
#include <vector>

#include "harness/catalog.hpp"

namespace peakline::detail {

struct LoadedModules {
  Catalog catalog;
  std::vector<std::string> notices;  ///< one line for each peer that is missing
};

/// The two functions of <peakline/benchmark/module.hpp>.
struct ModuleEntries {
  void (*register_in)(Registry&) = nullptr;
  int (*interface)() = nullptr;
};

/// Makes this process a user's benchmark program: its benchmarks take the place of the suite's.
/// The peaks stay, for the limits, and run only when they are named.
void use_linked_module(const ModuleEntries& module);

/// Loads the suite and the peers from the folder `peakline` beside this library, then the user's
/// modules. Throws InvalidArgument if the suite or one of the user's cannot be loaded.
[[nodiscard]] LoadedModules load_modules(const std::vector<std::string>& user_modules);

}  // namespace peakline::detail

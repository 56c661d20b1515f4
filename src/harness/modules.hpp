#pragma once

#include <string>
#include <vector>

#include "harness/catalog.hpp"

namespace peakline::detail {

struct LoadedModules {
  Catalog catalog;
  std::vector<std::string> notices;  ///< one line for each peer that is missing
};

/// Loads the suite and the peers from the folder `peakline` beside this library, then the user's
/// modules. Throws InvalidArgument if the suite or one of the user's cannot be loaded.
[[nodiscard]] LoadedModules load_modules(const std::vector<std::string>& user_modules);

}  // namespace peakline::detail

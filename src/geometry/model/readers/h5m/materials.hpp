#pragma once

#include <string>
#include <vector>

#include "geometry/model/readers/h5m/sets.hpp"

namespace peakline::detail {

struct Materials {
  std::vector<std::string> of_sets;  ///< by row; empty for all but volumes that have one
  std::string of_complement;
};

/// What the names of the groups assign. Throws InvalidArgument if they give a volume two.
[[nodiscard]] Materials assign_materials(const EntitySets& sets);

}  // namespace peakline::detail

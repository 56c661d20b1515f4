#include "peers/std/algorithms.hpp"
#include "peers/std/selections.hpp"

namespace peakline::suite {

void register_standard_peer(Registry& registry) {
  const Implementation library = peer("std", Backend::cpu, standard_library_version());
  implement_standard_sums<ElementTypes, NumberTypes>(registry, library);
  implement_standard_selections(registry, library, ElementTypes{});
}

}  // namespace peakline::suite

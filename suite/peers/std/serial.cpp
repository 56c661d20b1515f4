#include "peers/std/algorithms.hpp"

namespace peakline::suite {

void register_standard_peer(Registry& registry) {
  implement_with_standard_library(registry, peer("std", Backend::cpu, standard_library_version()));
}

}  // namespace peakline::suite

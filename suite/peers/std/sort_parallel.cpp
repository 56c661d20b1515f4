#include <tbb/global_control.h>
#include <tbb/version.h>

#include <execution>

#include "peers/std/sorts.hpp"

namespace peakline::suite {

void register_standard_peer(Registry& registry) {
  // The same threads as ours: TBB knows the affinity, but not a container's quota.
  static const tbb::global_control threads(tbb::global_control::max_allowed_parallelism,
                                           cpu::thread_count());
  const std::string version = standard_library_version() + ", oneTBB " + TBB_runtime_version();
  sort_with_standard_library(registry, peer("std_par", Backend::cpu, version),
                             std::execution::par_unseq);
}

}  // namespace peakline::suite

#include <execution>

#include "peers/std/module.hpp"
#include "peers/std/selections.hpp"

namespace peakline::suite {

void register_parallel_selections(Registry& registry, const Implementation& library) {
  implement_standard_selections(registry, library, ParallelTypes{}, std::execution::par_unseq);
}

}  // namespace peakline::suite

#include <utility>

#include "alloc/replay.hpp"
#include "suite.hpp"

namespace peakline::suite {

void register_alloc(Registry& registry) {
  const std::vector<Value> patterns{"fixed", "log_uniform", "growing"};
  registry.benchmark<Replay>("alloc")
      .summary("The host's time and the device's memory that a trace of allocations takes")
      .counts("an allocate and free")
      .axis(Axis::choices("pattern", patterns).defaults(Effort::normal, patterns))
      .axis(Axis::integers("live", {512}).within(1, 0x1p20))
      .axis(Axis::integers("seed").within(0, 0x1p31));
  for (const Backend backend : built_backends()) {
    for (const auto& [name, kind] : {std::pair{"peakline", AllocatorKind::pool},
                                     {"size_class", AllocatorKind::size_class},
                                     {"buddy", AllocatorKind::buddy}}) {
      Implementation implementation = ours(backend);
      implementation.name = name;
      registry.prepare<Replay>(implementation, [kind = kind](Replay& replay, Case& setup) {
        return replay.through(make_allocator(setup.stream().device(), kind));
      });
    }
  }
}

}  // namespace peakline::suite

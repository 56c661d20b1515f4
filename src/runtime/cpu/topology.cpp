#include "runtime/cpu/topology.hpp"

#include <hwloc.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "support/text.hpp"

namespace peakline::detail {
namespace {

CacheLevel read_cache(hwloc_topology_t machine, hwloc_obj_type_t type, const char* name,
                      hwloc_const_cpuset_t allowed) {
  CacheLevel level;
  level.name = name;
  for (hwloc_obj_t cache = hwloc_get_next_obj_by_type(machine, type, nullptr); cache != nullptr;
       cache = cache->next_cousin) {
    level.bytes_each = cache->attr->cache.size;
    ++level.instances;
    if (hwloc_bitmap_intersects(cache->cpuset, allowed) != 0) {
      level.reachable_bytes += level.bytes_each;
    }
  }
  return level;
}

Topology read_topology() {
  Topology found;
  found.cpu_name = "unknown CPU";
  hwloc_topology_t machine = nullptr;
  if (hwloc_topology_init(&machine) != 0) {
    return found;
  }
  const std::unique_ptr<hwloc_topology, void (*)(hwloc_topology_t)> owner(machine,
                                                                          hwloc_topology_destroy);
  hwloc_topology_set_flags(machine, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
  if (hwloc_topology_load(machine) != 0) {
    return found;
  }

  const auto count = [&](hwloc_obj_type_t type) {
    return static_cast<std::size_t>(std::max(0, hwloc_get_nbobjs_by_type(machine, type)));
  };
  found.packages = count(HWLOC_OBJ_PACKAGE);
  found.cores = count(HWLOC_OBJ_CORE);
  found.hardware_threads = count(HWLOC_OBJ_PU);
  found.numa_nodes = count(HWLOC_OBJ_NUMANODE);
  if (hwloc_obj_t package = hwloc_get_obj_by_type(machine, HWLOC_OBJ_PACKAGE, 0)) {
    if (const char* model = hwloc_obj_get_info_by_name(package, "CPUModel")) {
      found.cpu_name = trim(model);
    }
  }

  const std::unique_ptr<hwloc_bitmap_s, void (*)(hwloc_bitmap_t)> allowed(hwloc_bitmap_alloc_full(),
                                                                          hwloc_bitmap_free);
  hwloc_get_cpubind(machine, allowed.get(), HWLOC_CPUBIND_PROCESS);
  for (const auto& [type, name] : {std::pair{HWLOC_OBJ_L1CACHE, "L1d"},
                                   {HWLOC_OBJ_L2CACHE, "L2"},
                                   {HWLOC_OBJ_L3CACHE, "L3"},
                                   {HWLOC_OBJ_L4CACHE, "L4"}}) {
    if (CacheLevel level = read_cache(machine, type, name, allowed.get()); level.bytes_each != 0) {
      found.caches.push_back(std::move(level));
    }
  }
  return found;
}

}  // namespace

const Topology& topology() {
  static const Topology machine = read_topology();
  return machine;
}

}  // namespace peakline::detail

#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace peakline::detail {

struct CacheLevel {
  std::string name;  ///< "L1d", "L2"
  std::size_t bytes_each = 0;
  std::size_t instances = 0;
  std::size_t reachable_bytes = 0;  ///< of the instances beside this process's CPUs
};

struct Topology {
  std::string cpu_name;
  std::size_t packages = 0;
  std::size_t cores = 0;
  std::size_t hardware_threads = 0;
  std::size_t numa_nodes = 0;
  std::vector<CacheLevel> caches;  ///< data caches, nearest first
};

/// The whole machine's, read once. What cannot be read is zero or empty.
[[nodiscard]] const Topology& topology();

}  // namespace peakline::detail

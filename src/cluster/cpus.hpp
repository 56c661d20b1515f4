#pragma once

#include <vector>

#include "support/pinned.hpp"

namespace peakline::detail {

/// Those that this thread may run on, with the threads of each core side by side.
[[nodiscard]] std::vector<unsigned> allowed_cpus();

/// Keeps this thread, and so the workers that it starts, to some CPUs. An empty list does nothing.
class CpuConfinement : Pinned {
 public:
  explicit CpuConfinement(const std::vector<unsigned>& cpus);
  ~CpuConfinement();

 private:
  std::vector<unsigned> before_;
};

}  // namespace peakline::detail

#pragma once

#include <string>

namespace peakline::detail {

struct VectorUnit {
  std::string name;
  unsigned bytes = 0;
};

/// The instruction set that run-time dispatch picks on this CPU.
[[nodiscard]] VectorUnit vector_unit();

}  // namespace peakline::detail

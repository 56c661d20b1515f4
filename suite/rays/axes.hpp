#pragma once

#include <peakline/benchmark/axis.hpp>

namespace peakline::suite {

[[nodiscard]] Axis model_axis();
[[nodiscard]] Axis volume_axis();

struct QueryCounts {
  std::int64_t quick;
  std::int64_t common;     ///< every device but a CPU of few threads runs this many
  std::int64_t large;      ///< and a GPU this many too, if it has the memory
  std::size_t bytes_each;  ///< in the largest buffer
};

[[nodiscard]] Axis count_axis(std::string name, const QueryCounts& counts);

}  // namespace peakline::suite

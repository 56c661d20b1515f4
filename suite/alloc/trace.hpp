#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace peakline::suite {

/// A program's calls to its allocator. Every block is freed by the end.
struct Trace {
  struct Step {
    std::size_t block;
    bool is_free;
  };

  std::vector<std::size_t> block_bytes;
  std::vector<Step> steps;
};

/// `pattern` is "fixed", "log_uniform" or "growing". About `live` blocks are live at the peak.
[[nodiscard]] Trace make_trace(std::string_view pattern, std::size_t live, std::size_t seed);

}  // namespace peakline::suite

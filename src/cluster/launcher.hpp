#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

namespace peakline::detail {

/// This process's place among those that `mpirun` or `srun` started together.
struct Launch {
  std::size_t rank = 0;
  std::size_t ranks = 0;
  std::string job;  ///< the same for all of them, and fit for a folder's name
};

inline constexpr std::size_t most_ranks = 1U << 20U;

/// Gives a variable's value, or an empty string.
using Environment = std::function<std::string(const char* name)>;
[[nodiscard]] std::string from_own_environment(const char* name);

/// Empty unless a launcher started several ranks.
[[nodiscard]] std::optional<Launch> find_launch(const Environment& variable = from_own_environment);

}  // namespace peakline::detail

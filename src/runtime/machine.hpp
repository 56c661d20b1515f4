#pragma once

#include <string>
#include <utility>
#include <vector>

namespace peakline::detail {

/// The host as names and values: CPU, caches, board, memory, OS, kernel, governor, compiler.
/// What cannot be read is left out. It touches no device driver.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> describe_machine();

}  // namespace peakline::detail

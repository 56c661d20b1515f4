#pragma once

// Result files of every format that is read. docs/formats.md describes them.

#include <cstddef>
#include <filesystem>
#include <istream>
#include <string>
#include <vector>

#include "results/record.hpp"

namespace peakline::detail {

inline constexpr std::size_t largest_result_file = std::size_t{256} << 20U;  ///< in bytes
inline constexpr std::size_t deepest_nesting = 64;                           ///< of JSON and XML
inline constexpr std::size_t most_fields = 1024;  ///< in a JSON object or a table's row
inline constexpr std::size_t most_results =
    1'000'000;  ///< in a run or a table, and items in a JSON list
inline constexpr std::size_t longest_name = 4096;  ///< in bytes, where many results may share it

/// The runs in a file of any format, which is told from its content; at least one. Every result's
/// device is among its run's. A run with no id of its own gets one from its content, which is the
/// same however the file was saved. Throws InvalidArgument with the name, the place and the cause.
[[nodiscard]] std::vector<Run> read_runs(const std::filesystem::path& path);
[[nodiscard]] std::vector<Run> read_runs(std::istream& input, const std::string& name);

}  // namespace peakline::detail

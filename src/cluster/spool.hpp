#pragma once

// A spool is all that one rank has reported, as lines of JSON. docs/clusters.md describes it.

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/launcher.hpp"
#include "results/record.hpp"

namespace peakline::detail {

inline constexpr const char* spool_format = "peakline-spool";
inline constexpr std::size_t spool_version = 1;

[[nodiscard]] std::filesystem::path spool_file(const std::filesystem::path& folder,
                                               std::size_t rank);

/// Makes this rank's empty spool in a folder under `parent`, and gives that folder. Every rank of
/// a job gets the same one, and a job that runs again gets another. Throws Error.
[[nodiscard]] std::filesystem::path start_spool(const std::filesystem::path& parent,
                                                const Launch& launch);

/// The file is closed again at once, so that other nodes see it. If it fails, `errno` says why.
[[nodiscard]] bool append_to(const std::filesystem::path& file, std::string_view text);

/// The file if it is a spool, or the spools in a folder and in its subfolders.
[[nodiscard]] std::vector<std::filesystem::path> find_spools(const std::filesystem::path& path);

/// One judged run for each job. Throws InvalidArgument with the file, the line and the cause.
[[nodiscard]] std::vector<Run> merge_spools(const std::vector<std::filesystem::path>& files);

}  // namespace peakline::detail

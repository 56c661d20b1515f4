#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace peakline::detail {

enum class ModelFormat : std::uint8_t { h5m, stl, obj, ply };

/// The format that the extension names, or else the one that the first bytes show.
/// Throws InvalidArgument if neither tells, or if they disagree.
[[nodiscard]] ModelFormat choose_format(const std::filesystem::path& file, std::string_view start,
                                        std::uintmax_t size);

}  // namespace peakline::detail

#pragma once

// Each reader throws InvalidArgument with the cause and the place, but not the file's name. The
// triangles that it returns use only vertices that exist.

#include <cstdint>
#include <filesystem>
#include <peakline/model.hpp>
#include <string_view>

namespace peakline::detail {

[[nodiscard]] Mesh read_stl(std::string_view content);
[[nodiscard]] Mesh read_obj(std::string_view content);
[[nodiscard]] Mesh read_ply(std::string_view content);
[[nodiscard]] Mesh read_h5m(const std::filesystem::path& file, std::uintmax_t size);

/// Whether a file that begins with `start` has just the size that a binary STL's header implies.
[[nodiscard]] bool has_binary_stl_size(std::string_view start, std::uintmax_t size);

}  // namespace peakline::detail

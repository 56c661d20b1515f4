#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace peakline::suite {

/// Throws InvalidArgument unless `path` names a PNG file in a folder that can be written.
void require_picture_path(const std::string& path);

/// `channels` are as a Frame's. An earlier file is replaced only by a whole one.
void save_picture(const std::string& path, std::uint32_t width, std::span<const float> channels);

}  // namespace peakline::suite

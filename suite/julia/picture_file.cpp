#include "julia/picture_file.hpp"

#include <fmt/format.h>
#include <stb_image_write.h>
#include <strings.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <peakline/error.hpp>
#include <vector>

namespace peakline::suite {

void require_picture_path(const std::string& path) {
  const auto refuse = [&](const char* cause) {
    throw InvalidArgument(fmt::format("cannot save the picture as '{}': {}", path, cause));
  };
  if (strcasecmp(std::filesystem::path(path).extension().c_str(), ".png") != 0) {
    refuse("the name must end in .png");
  }
  if (access((std::filesystem::path(path).parent_path() / ".").c_str(), W_OK) != 0) {
    refuse(std::strerror(errno));
  }
  if (std::error_code absent; std::filesystem::is_directory(path, absent)) {
    refuse("it is a folder");
  }
}

void save_picture(const std::string& path, std::uint32_t width, std::span<const float> channels) {
  std::vector<std::uint8_t> bytes(channels.size());
  std::ranges::transform(channels, bytes.begin(), [](float channel) {
    return static_cast<std::uint8_t>(channel > 0 ? std::lround(255 * std::min(channel, 1.0F)) : 0);
  });
  const std::string draft = fmt::format("{}.{}.part", path, getpid());
  std::ofstream file(draft, std::ios::binary);
  const auto append = [](void* to, void* piece, int size) {
    static_cast<std::ofstream*>(to)->write(static_cast<const char*>(piece), size);
  };
  const bool is_encoded =
      stbi_write_png_to_func(append, &file, static_cast<int>(width),
                             static_cast<int>(bytes.size() / 3 / width), 3, bytes.data(), 0) != 0;
  file.close();
  if (!is_encoded || !file || std::rename(draft.c_str(), path.c_str()) != 0) {
    const std::string cause = std::strerror(errno);
    std::remove(draft.c_str());
    throw InvalidArgument(fmt::format("cannot save the picture as '{}': {}", path, cause));
  }
}

}  // namespace peakline::suite

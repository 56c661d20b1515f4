#include <peakline/error.hpp>

#include "julia/picture_file.hpp"

namespace peakline::suite {

void require_picture_path(const std::string& /*path*/) {
  throw InvalidArgument(
      "pictures need stb (libstb-dev), which was not found when this program was built");
}

void save_picture(const std::string& path, std::uint32_t /*width*/,
                  std::span<const float> /*channels*/) {
  require_picture_path(path);
}

}  // namespace peakline::suite

#include <peakline/error.hpp>

#include "geometry/render/picture.hpp"

namespace peakline::detail::render {

std::string draw(const Model& /*model*/, const Device& /*device*/, const Picture& /*picture*/) {
  throw Unsupported(
      "pictures need stb (libstb-dev), which was not found when this program was built");
}

}  // namespace peakline::detail::render

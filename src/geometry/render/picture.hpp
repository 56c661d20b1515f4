#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <peakline/device.hpp>
#include <peakline/model.hpp>
#include <string>

#include "geometry/render/camera.hpp"
#include "geometry/render/cut.hpp"

namespace peakline::detail::render {

struct Picture {
  int width = 0;
  int height = 0;
  View view{};
  CutShape cut = CutShape::none;
  std::optional<std::int32_t> highlight;  ///< `complement` for none; unset, one is chosen
  std::optional<Vec3> origin;             ///< of the rays; unset, one is chosen in the highlight
  std::size_t rays = 0;
};

/// The bytes of a PNG file. Throws InvalidArgument if there is nothing to draw.
[[nodiscard]] std::string draw(const Model& model, const Device& device, const Picture& picture);

}  // namespace peakline::detail::render

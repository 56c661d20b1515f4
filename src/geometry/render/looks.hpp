#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <peakline/model.hpp>
#include <string>
#include <vector>

#include "geometry/render/colour.hpp"

namespace peakline::detail::render {

// The colours are Okabe and Ito's, which stay distinct under the common kinds of colour blindness.
inline constexpr std::uint32_t highlight_colour = 0xCC79A7;
inline constexpr std::uint32_t ray_colour = 0xF0E442;
inline constexpr std::uint32_t background_colour = 0x14181F;

struct Swatch {
  std::string name;
  Rgb colour;
};

struct Solid {
  Rgb colour;
  bool is_closed;  ///< only then does it have an inside to show on a cut face
};

/// How each volume is drawn: solid, as tinted glass, or not at all.
struct Looks {
  /// With no `wanted` highlight it takes the largest of several volumes. `complement` means none.
  Looks(const Model& model, std::optional<std::int32_t> wanted);

  [[nodiscard]] bool borders_a_solid(const Surface& surface) const {
    return solids.contains(surface.forward_volume) || solids.contains(surface.reverse_volume);
  }

  [[nodiscard]] bool borders_the_highlight(const Surface& surface) const {
    return highlight != complement &&
           (surface.forward_volume == highlight || surface.reverse_volume == highlight);
  }

  std::int32_t highlight = complement;
  std::map<std::int32_t, Solid> solids;
  std::vector<Swatch> legend;
};

}  // namespace peakline::detail::render

#pragma once

#include <vector>

#include "geometry/render/canvas.hpp"
#include "geometry/render/looks.hpp"

namespace peakline::detail::render {

/// Names the colours down the right side of the canvas, and returns the width that they take.
/// A canvas too small for them gets none.
[[nodiscard]] int draw_legend(std::vector<Swatch> swatches, Canvas& canvas);

}  // namespace peakline::detail::render

#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "geometry/host_queries.hpp"
#include "geometry/render/camera.hpp"
#include "geometry/render/canvas.hpp"
#include "geometry/render/cut.hpp"
#include "geometry/render/looks.hpp"

namespace peakline::detail::render {

/// A point of the highlighted volume that is far from its walls, in the cut if it can be. There is
/// none without a highlight, or if that is too thin to find one in.
[[nodiscard]] std::optional<Vec3> open_spot(HostQueries& scene, const Looks& looks, const Cut& cut);

/// Fires rays evenly from the origin, and draws each as far as the wall of the volume it starts in.
/// One that meets no wall is drawn `reach` long.
void draw_rays(HostQueries& scene, const Vec3& origin, std::size_t count, double reach,
               const Camera& camera, Canvas& canvas);

}  // namespace peakline::detail::render

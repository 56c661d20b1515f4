#include "geometry/render/picture.hpp"

#include <peakline/error.hpp>

#include "geometry/render/legend.hpp"
#include "geometry/render/ray_sample.hpp"
#include "geometry/render/shader.hpp"
#include "support/text.hpp"

namespace peakline::detail::render {

std::string draw(const Model& model, const Device& device, const Picture& picture) {
  const Looks looks(model, picture.highlight);
  const std::vector<Vec3> points = vertices_of(model.mesh(), [&](const Surface& surface) {
    return looks.borders_a_solid(surface) || looks.borders_the_highlight(surface);
  });
  const Extent extent(points);
  if (points.empty() || extent.diagonal() == 0) {
    throw InvalidArgument("the model has no triangles to draw");
  }
  HostQueries scene(model, device);
  const Cut cut(picture.cut, extent, to_viewer(picture.view));

  std::optional<Vec3> origin;
  if (picture.rays != 0) {
    origin = picture.origin ? picture.origin : open_spot(scene, looks, cut);
  }
  std::vector<Swatch> swatches = looks.legend;
  if (origin) {
    swatches.push_back({counted(picture.rays, "ray"), from_hex(ray_colour)});
  }

  Canvas canvas(picture.width, picture.height, from_hex(background_colour));
  const int width = canvas.width() - draw_legend(swatches, canvas);
  const Camera camera(picture.view, points, width, canvas.height());
  Shader(scene, device, looks, cut, camera, extent).paint(width, canvas);
  canvas.outline();
  if (origin) {
    draw_rays(scene, *origin, picture.rays, extent.diagonal() / 4, camera, canvas);
  }
  return canvas.to_png();
}

}  // namespace peakline::detail::render

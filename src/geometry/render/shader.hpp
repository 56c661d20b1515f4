#pragma once

#include <optional>
#include <vector>

#include "geometry/host_queries.hpp"
#include "geometry/render/camera.hpp"
#include "geometry/render/canvas.hpp"
#include "geometry/render/cut.hpp"
#include "geometry/render/looks.hpp"
#include "support/pinned.hpp"

namespace peakline::detail::render {

/// Finds what the camera sees of a cut model, and lights it. Its arguments must outlive it.
class Shader : Pinned {
 public:
  Shader(HostQueries& scene, const Device& device, const Looks& looks, const Cut& cut,
         const Camera& camera, const Extent& extent);

  /// Paints the first `width` columns.
  void paint(int width, Canvas& canvas);

 private:
  /// Where a ray from the camera stops.
  struct Spot {
    double distance = endless;
    Vec3 normal{};  ///< towards the camera
    std::int32_t volume = complement;
    bool is_on_cut_face = false;
  };

  std::vector<Spot> look_along(const std::vector<Ray>& rays);
  [[nodiscard]] Spot spot_of(const Hit& hit, const Ray& ray) const;
  std::vector<Hit> solid_hits(const std::vector<Ray>& rays, const std::vector<double>& limits);
  std::vector<bool> are_blocked(const std::vector<Ray>& rays);
  std::vector<double> openness(const std::vector<Ray>& rays, const std::vector<Spot>& spots,
                               const std::vector<std::size_t>& phases);
  [[nodiscard]] Rgb colour_of(const Spot& spot, double open_share) const;
  void tint(std::vector<Ray> rays, const std::vector<Spot>& spots, std::vector<Rgb>& colours);

  HostQueries* scene_;
  const Looks* looks_;
  const Cut* cut_;
  const Camera* camera_;
  double reach_;  ///< of the shade that a solid casts
  std::vector<Surface> solid_surfaces_;
  std::optional<HostQueries> solids_;  ///< all that stops light, as the boundary of one volume
};

}  // namespace peakline::detail::render

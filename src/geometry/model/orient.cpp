#include <cmath>
#include <utility>

#include "geometry/model/steps.hpp"

namespace peakline::detail {

void turn_outward(Mesh& mesh) {
  const Measure measure = measure_volumes(mesh).back();
  // A flat sheet has no inside, and rounding must not decide which way it faces.
  if (measure.volume < -1e-14 * std::pow(measure.area, 1.5)) {
    for (Triangle& triangle : mesh.triangles) {
      std::swap(triangle[1], triangle[2]);
    }
  }
}

}  // namespace peakline::detail

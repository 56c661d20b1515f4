#include "rays/boundary.hpp"

namespace peakline::suite {

Boundary boundary_of(const Model& model, std::int32_t volume) {
  const Mesh& mesh = model.mesh();
  Boundary boundary;
  boundary.reserve(model.measure(volume).triangles);
  const auto add = [&](const Surface& surface, std::size_t second, std::size_t third) {
    for (std::size_t i = 0; i < surface.triangle_count; ++i) {
      const Triangle& corners = mesh.triangles[surface.first_triangle + i];
      boundary.push_back({.a = mesh.vertices[corners[0]],
                          .b = mesh.vertices[corners[second]],
                          .c = mesh.vertices[corners[third]],
                          .surface = surface.id,
                          .triangle = static_cast<std::uint32_t>(surface.first_triangle + i)});
    }
  };
  for (const Surface& surface : mesh.surfaces) {
    if (surface.forward_volume == volume) {
      add(surface, 1, 2);
    }
    if (surface.reverse_volume == volume) {
      add(surface, 2, 1);
    }
  }
  return boundary;
}

Box box_of(const Boundary& boundary) {
  Box box;
  for (const Facet& facet : boundary) {
    for (const Vec3& corner : {facet.a, facet.b, facet.c}) {
      box.include(corner);
    }
  }
  return box;
}

Box box_of(const Model& model) {
  Box box;
  for (const Vec3& vertex : model.mesh().vertices) {
    box.include(vertex);
  }
  return box;
}

}  // namespace peakline::suite

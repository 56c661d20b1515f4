#include <algorithm>
#include <cmath>

#include "peers/embree/queries.hpp"

// Embree's point query walks the tree, and leaves the distance to a triangle to its caller.

namespace peakline::suite::embree {
namespace {

Point minus(const Point& a, const Point& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
float dot(const Point& a, const Point& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Point cross(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// The squared distance from the origin, or some value that is at least `enough`.
float squared_distance(const std::array<Point, 3>& corners, float enough) {
  const Point normal = cross(minus(corners[1], corners[0]), minus(corners[2], corners[0]));
  const float height = dot(corners[0], normal);
  const float to_plane = height * height / dot(normal, normal);
  if (to_plane >= enough) {
    return to_plane;
  }
  float to_edges = HUGE_VALF;
  for (std::size_t i = 0; i < 3; ++i) {
    const Point& from = corners[i];
    const Point edge = minus(corners[(i + 1) % 3], from);
    if (dot(cross(from, edge), normal) <= 0) {
      const float share = std::clamp(-dot(from, edge) / (dot(edge, edge) + 1e-37F), 0.0F, 1.0F);
      const Point nearest{from[0] + share * edge[0], from[1] + share * edge[1],
                          from[2] + share * edge[2]};
      to_edges = std::min(to_edges, dot(nearest, nearest));
    }
  }
  return to_edges < HUGE_VALF ? to_edges : to_plane;
}

struct Search {
  const Part* parts;
  const Triangle* triangles;
  const Point* vertices;
};

bool shrink_radius(RTCPointQueryFunctionArguments* candidate) {
  const auto& [parts, triangles, vertices] = *static_cast<const Search*>(candidate->userPtr);
  RTCPointQuery& query = *candidate->query;
  const Point at{query.x, query.y, query.z};
  const auto& [a, b, c] = triangles[parts[candidate->geomID].first_triangle + candidate->primID];
  const float best = query.radius * query.radius;
  const float square = squared_distance(
      {minus(vertices[a], at), minus(vertices[b], at), minus(vertices[c], at)}, best);
  if (square < best) {
    query.radius = std::sqrt(square);
  }
  return square < best;
}

}  // namespace

double closest(const Tree& tree, const Vec3& point) {
  RTCPointQuery query{.x = static_cast<float>(point.x),
                      .y = static_cast<float>(point.y),
                      .z = static_cast<float>(point.z),
                      .time = 0,
                      .radius = HUGE_VALF};
  RTCPointQueryContext context;
  rtcInitPointQueryContext(&context);
  Search search{.parts = tree.parts.data(),
                .triangles = tree.source->model.mesh().triangles.data(),
                .vertices = tree.source->vertices.data()};
  rtcPointQuery(tree.scene.get(), &query, &context, shrink_radius, &search);
  return query.radius;
}

}  // namespace peakline::suite::embree

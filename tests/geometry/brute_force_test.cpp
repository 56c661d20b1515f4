// The tracer against a search of every triangle that shares none of its arithmetic.

#include <rapidcheck.h>

#include <cmath>

#include "support/meshes.hpp"
#include "support/queries.hpp"

namespace peakline::test {
namespace {

double inner(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

Vec3 outer(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

struct Facet {
  Facet(const Mesh& mesh, const Triangle& triangle)
      : corners{mesh.vertices[triangle[0]], mesh.vertices[triangle[1]], mesh.vertices[triangle[2]]},
        normal(outer(edge(0), edge(1))) {}

  [[nodiscard]] Vec3 edge(std::size_t i) const {
    return plus(corners[(i + 1) % 3], -1, corners[i]);
  }

  /// Whether the point's foot on the plane is within the triangle.
  [[nodiscard]] bool is_under(const Vec3& point) const {
    return std::ranges::all_of(std::array<std::size_t, 3>{0, 1, 2}, [&](std::size_t i) {
      return inner(outer(edge(i), plus(point, -1, corners[i])), normal) >= 0;
    });
  }

  [[nodiscard]] double distance_along(const Ray& ray) const {
    const double t = inner(plus(corners[0], -1, ray.origin), normal) / inner(ray.direction, normal);
    if (t >= 0 && is_under(plus(ray.origin, t, ray.direction))) {
      return t;
    }
    return infinity;
  }

  [[nodiscard]] double distance_to(const Vec3& point) const {
    if (is_under(point)) {
      return std::abs(inner(plus(point, -1, corners[0]), normal)) / length_of(normal);
    }
    double least = infinity;
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3 offset = plus(point, -1, corners[i]);
      const double along = std::clamp(inner(offset, edge(i)) / inner(edge(i), edge(i)), 0.0, 1.0);
      least = std::min(least, length_of(plus(offset, -along, edge(i))));
    }
    return least;
  }

  std::array<Vec3, 3> corners;
  Vec3 normal;
};

struct Searched {
  Hit hit{infinity, 0, no_triangle};
  double closest = infinity;
  bool is_inside = false;
};

Searched search(const Mesh& mesh, const Ray& ray, const BatchOptions& options) {
  Searched found;
  for (std::uint32_t i = 0; i < mesh.triangles.size(); ++i) {
    const Facet facet(mesh, mesh.triangles[i]);
    const double distance = facet.distance_along(ray);
    const bool exits = inner(facet.normal, ray.direction) > 0;
    const bool counts = options.orientation == Orientation::any ||
                        exits == (options.orientation == Orientation::exiting);
    if (counts && distance <= options.limit && distance < found.hit.distance) {
      found.hit = {distance, 1, i};
    }
    found.is_inside = found.is_inside != std::isfinite(distance);
    found.closest = std::min(found.closest, facet.distance_to(ray.origin));
  }
  return found;
}

/// A closed shape with deep dents, which a ray can cross many times.
Mesh crumpled_sphere(int subdivisions, std::uint64_t seed) {
  Mesh mesh = sphere(1, subdivisions);
  const std::vector<Ray> noise = random_rays(mesh.vertices.size(), 2, {3, 0, 0}, seed);
  for (std::size_t i = 0; i < noise.size(); ++i) {
    mesh.vertices[i] = plus({}, noise[i].origin.x, mesh.vertices[i]);
  }
  return mesh;
}

class BruteForce : public OnScene {};
INSTANTIATE_TEST_SUITE_P(On, BruteForce, every_back_end(), back_end_name);

TEST_P(BruteForce, AgreesOnRandomShapesAndRays) {
  EXPECT_TRUE(rc::check([&](std::uint64_t seed) {
    const Scene scene = scene_of(crumpled_sphere(*rc::gen::element(0, 1, 2), seed));
    const BatchOptions options{.orientation = *rc::gen::elementOf(every_orientation),
                               .limit = *rc::gen::element(infinity, 2.0)};
    const std::vector<Ray> rays = random_rays(40, 3, {}, ~seed);
    const std::vector<Hit> hits = fired(scene, 1, rays, options);
    const std::vector<double> closest = nearest(scene, 1, origins_of(rays));
    const std::vector<std::int32_t> volumes = located(scene, rays);
    for (std::size_t i = 0; i < rays.size(); ++i) {
      const Searched expected = search(scene.model().mesh(), rays[i], options);
      RC_ASSERT(hits[i].triangle == expected.hit.triangle);
      RC_ASSERT(hits[i].distance == expected.hit.distance ||
                std::abs(hits[i].distance - expected.hit.distance) < 1e-9);
      RC_ASSERT(std::abs(closest[i] - expected.closest) < 1e-9);
      RC_ASSERT(volumes[i] == (expected.is_inside ? 1 : complement));
    }
  }));
}

}  // namespace
}  // namespace peakline::test

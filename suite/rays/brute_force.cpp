#include "rays/brute_force.hpp"

#include <fmt/format.h>

namespace peakline::suite {
namespace {

struct Crossing {
  double distance;
  double error;  ///< of the distance; it grows as the ray grazes the triangle
  bool is_exit;
  bool is_certain;  ///< clear of the triangle's edges and of the ray's origin
};

/// The least distance by which the ray's line passes inside the edges, as seen along it.
double clearance(const Facet& facet, const Ray& ray, double side) {
  const auto inside = [&](const Vec3& from, const Vec3& to) {
    const Vec3 inward = cross(ray.direction, to - from);
    return side * dot(ray.origin - from, inward) / length(inward);
  };
  return std::min({inside(facet.a, facet.b), inside(facet.b, facet.c), inside(facet.c, facet.a)});
}

/// Every crossing that the ray makes or might make.
std::vector<Crossing> crossings(const Boundary& boundary, const Ray& ray, double error) {
  const Vec3& along = ray.direction;
  const Vec3 across = unit(cross(along, std::abs(along.x) < 0.5 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
  const Vec3 up = cross(along, across);
  const auto lies_aside = [&](const Facet& facet, const Vec3& axis) {
    const double a = dot(facet.a - ray.origin, axis);
    const double b = dot(facet.b - ray.origin, axis);
    const double c = dot(facet.c - ray.origin, axis);
    return std::min({a, b, c}) > error || std::max({a, b, c}) < -error;
  };
  std::vector<Crossing> found;
  for (const Facet& facet : boundary) {
    if (lies_aside(facet, across) || lies_aside(facet, up)) {
      continue;
    }
    const Vec3 normal = facet.normal();
    const double approach = dot(normal, along);
    if (approach == 0) {
      continue;
    }
    const double margin = clearance(facet, ray, std::copysign(1.0, approach));
    const double distance = dot(normal, facet.a - ray.origin) / approach;
    const double slack = error * length(normal) / std::abs(approach);
    if (margin >= -error && distance >= -slack) {
      found.push_back({.distance = distance,
                       .error = slack,
                       .is_exit = approach > 0,
                       .is_certain = margin > error && distance > slack});
    }
  }
  return found;
}

double distance_to_edge(const Vec3& from, const Vec3& to, const Vec3& point) {
  const Vec3 edge = to - from;
  const double square = dot(edge, edge);
  const double share = square > 0 ? std::clamp(dot(point - from, edge) / square, 0.0, 1.0) : 0;
  return length(point - from - share * edge);
}

double distance_to(const Facet& facet, const Vec3& point) {
  const Vec3 normal = facet.normal();
  const auto is_inside = [&](const Vec3& from, const Vec3& to) {
    return dot(cross(to - from, point - from), normal) > 0;
  };
  if (is_inside(facet.a, facet.b) && is_inside(facet.b, facet.c) && is_inside(facet.c, facet.a)) {
    return std::abs(dot(point - facet.a, unit(normal)));
  }
  return std::min({distance_to_edge(facet.a, facet.b, point),
                   distance_to_edge(facet.b, facet.c, point),
                   distance_to_edge(facet.c, facet.a, point)});
}

/// Moving the corners by `error` could not turn the triangle round to face along the ray.
bool faces_against(const Facet& facet, const Ray& ray, double error) {
  const double perimeter =
      length(facet.b - facet.a) + length(facet.c - facet.b) + length(facet.a - facet.c);
  return dot(facet.normal(), ray.direction) < -error * perimeter;
}

Mismatch check_place(const Boundary& boundary, const Ray& ray, const Hit& hit, double error) {
  // A surface with the volume on both sides is in the boundary twice, once each way round.
  const auto facet = std::ranges::find_if(boundary, [&](const Facet& candidate) {
    return candidate.triangle == hit.triangle && candidate.surface == hit.surface &&
           !faces_against(candidate, ray, error);
  });
  if (facet == boundary.end()) {
    return fmt::format("triangle {} of surface {} is no way out of the volume", hit.triangle,
                       hit.surface);
  }
  const double gap = distance_to(*facet, ray.origin + hit.distance * ray.direction);
  if (const bool is_on_it = gap <= error && hit.distance >= 0; !is_on_it) {
    return fmt::format("the hit at {} is {:.3g} away from its triangle", hit.distance, gap);
  }
  return std::nullopt;
}

}  // namespace

double allowed_error(const Model& model, Precision precision) {
  const Box box = box_of(model);
  const double size = length(box.centre()) + box.diagonal();
  return size * (precision == Precision::f32 ? 2e-6 : 1e-12);
}

double nearest_distance(const Boundary& boundary, const Vec3& point) {
  double nearest = HUGE_VAL;
  for (const Facet& facet : boundary) {
    nearest = std::min(nearest, distance_to(facet, point));
  }
  return nearest;
}

Mismatch check_exit(const Boundary& boundary, const Ray& ray, const Hit& hit, double error) {
  for (const Crossing& crossing : crossings(boundary, ray, error)) {
    if (crossing.is_exit && crossing.is_certain &&
        hit.distance > crossing.distance + crossing.error) {
      return fmt::format("the hit is at {}, but the ray leaves the volume at {}", hit.distance,
                         crossing.distance);
    }
  }
  return hit.distance == HUGE_VAL ? std::nullopt : check_place(boundary, ray, hit, error);
}

std::optional<bool> holds(const Boundary& boundary, const Ray& ray, double error) {
  const std::vector<Crossing> all = crossings(boundary, ray, error);
  if (!std::ranges::all_of(all, &Crossing::is_certain)) {
    return std::nullopt;
  }
  return all.size() % 2 == 1;
}

std::optional<Chord> chord(const Boundary& boundary, const Ray& ray, double error) {
  Chord inside;
  for (const Crossing& crossing : crossings(boundary, ray, error)) {
    if (!crossing.is_certain) {
      return std::nullopt;
    }
    inside.length += crossing.is_exit ? crossing.distance : -crossing.distance;
    inside.error += crossing.error;
  }
  return inside;
}

}  // namespace peakline::suite

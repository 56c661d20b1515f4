#pragma once

// The reference for the ray benchmarks. It tries every triangle, by other formulas than the
// tracer's, and leaves open only what a rounding error of `error`, a length, could decide.

#include <optional>
#include <peakline/benchmark/check.hpp>
#include <peakline/scene.hpp>

#include "rays/boundary.hpp"

namespace peakline::suite {

/// How far an implementation in this precision may misplace a point of the model.
[[nodiscard]] double allowed_error(const Model& model, Precision precision);

[[nodiscard]] double nearest_distance(const Boundary& boundary, const Vec3& point);

// Directions have unit length.

/// The hit must lie on the triangle that it names and leave the volume there, with no exit before.
[[nodiscard]] Mismatch check_exit(const Boundary& boundary, const Ray& ray, const Hit& hit,
                                  double error);

/// Whether a closed boundary holds the origin; nothing if rounding could decide it.
[[nodiscard]] std::optional<bool> holds(const Boundary& boundary, const Ray& ray, double error);

struct Chord {
  double length = 0;
  double error = 0;
};

/// How much of a ray lies within a closed boundary; nothing if it passes too near an edge.
[[nodiscard]] std::optional<Chord> chord(const Boundary& boundary, const Ray& ray, double error);

}  // namespace peakline::suite

#include "julia/reference.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "rays/vectors.hpp"

namespace peakline::suite {
namespace {

#define PEAKLINE_TABLE constexpr
#include "julia/scene.inl"
#undef PEAKLINE_TABLE

Vec3 to_vector(const float* parts) { return {parts[0], parts[1], parts[2]}; }

struct Quaternion {
  double real;
  Vec3 imaginary;

  [[nodiscard]] double norm() const { return real * real + dot(imaginary, imaginary); }

  Quaternion operator+(const Quaternion& other) const {
    return {real + other.real, imaginary + other.imaginary};
  }

  Quaternion operator*(const Quaternion& other) const {
    return {real * other.real - dot(imaginary, other.imaginary),
            real * other.imaginary + other.real * imaginary + cross(imaginary, other.imaginary)};
  }
};

struct Orbit {
  Quaternion last;
  Quaternion derivative{1, {0, 0, 0}};
  int iterations = 0;

  explicit Orbit(const Vec3& point) : last{point.x, {point.y, point.z, 0}} {}

  void advance() {
    derivative = (last + last) * derivative;
    last = last * last + Quaternion{julia_c[0], to_vector(&julia_c[1])};
    ++iterations;
  }
};

Orbit orbit_until_escape(const Vec3& point) {
  Orbit orbit(point);
  do {
    orbit.advance();
  } while (orbit.iterations < julia_iterations && orbit.last.norm() <= escape_radius_squared);
  return orbit;
}

std::optional<double> reach_of_set(const Vec3& from, const Vec3& direction) {
  const double middle = -dot(from, direction);
  const double chord_squared = middle * middle - dot(from, from) + bounding_radius_squared;
  if (chord_squared <= 0) {
    return std::nullopt;
  }
  const double half_chord = std::sqrt(chord_squared);
  for (double reach = std::max(middle - half_chord, 0.0); reach < middle + half_chord;) {
    const Orbit orbit = orbit_until_escape(from + reach * direction);
    const double size = std::sqrt(orbit.last.norm());
    const double distance =
        size <= 1 ? 0 : size * std::log(size) / (2 * std::sqrt(orbit.derivative.norm()));
    reach += distance;
    if (distance <= hit_distance) {
      return reach;
    }
  }
  return std::nullopt;
}

Vec3 normal_at(const Vec3& point) {
  const int iterations = orbit_until_escape(point).iterations;
  const auto norm_at = [&](const Vec3& near) {
    Orbit orbit(near);
    while (orbit.iterations < iterations) {
      orbit.advance();
    }
    return orbit.last.norm();
  };
  const auto slope = [&](const Vec3& axis) {
    return norm_at(point + 1e-7 * axis) - norm_at(point - 1e-7 * axis);
  };
  return unit({slope({1, 0, 0}), slope({0, 1, 0}), slope({0, 0, 1})});
}

Vec3 ray_through(double right, double up) {
  const Vec3 forward = unit(-1.0 * to_vector(eye_position));
  const Vec3 rightward = unit(cross(forward, {0, 1, 0}));
  return unit(forward +
              double{field_of_view} * (right * rightward + up * cross(rightward, forward)));
}

}  // namespace

std::array<double, 3> reference_julia_pixel(std::size_t x, std::size_t y, std::size_t width,
                                            std::size_t height) {
  const auto from_centre = [&](std::size_t pixel, std::size_t pixels) {
    return (static_cast<double>(2 * pixel + 1) - static_cast<double>(pixels)) /
           static_cast<double>(2 * height);
  };
  const Vec3 eye = to_vector(eye_position);
  const Vec3 ray = ray_through(from_centre(x, width), -from_centre(y, height));
  const std::optional<double> hit = reach_of_set(eye, ray);
  const double reach =
      hit.value_or((eye.y - floor_height) / std::max<double>(-ray.y, least_descent));
  const Vec3 point = eye + reach * ray;
  const Vec3 normal = hit ? normal_at(point) : Vec3{0, 1, 0};

  const Vec3 to_light = unit(to_vector(light_position) - point);
  double brightness = ambient_light;
  double gloss = 0;
  if (dot(normal, to_light) > 0 &&
      !reach_of_set(point + double{shadow_ray_lift} * normal, to_light)) {
    brightness += (1 - ambient_light) * dot(normal, to_light);
    gloss = highlight * std::pow(std::max(dot(normal, unit(to_light - ray)), 0.0), 32);
  }

  const bool is_odd = std::lround(std::floor(point.x) + std::floor(point.z)) % 2 != 0;
  const float* paint = hit ? set_colour : floor_colours[is_odd ? 1 : 0];
  const double haze = hit ? 0 : reach * reach / (reach * reach + haze_distance * haze_distance);
  std::array<double, 3> colour{};
  for (std::size_t i = 0; i < 3; ++i) {
    colour[i] = std::min((1 - haze) * (paint[i] * brightness + gloss) + haze * sky_colour[i], 1.0);
  }
  return colour;
}

}  // namespace peakline::suite

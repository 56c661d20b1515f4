#include "rays/tokamak.hpp"

#include <functional>
#include <numbers>

#include "rays/vectors.hpp"

namespace peakline::suite {
namespace {

constexpr double revolution = 2 * std::numbers::pi;

/// A point of a half-plane through the machine's axis.
struct Planar {
  double r, z;
};

/// A closed curve, anticlockwise as the angle makes a full turn.
using Profile = std::function<Planar(double angle)>;

Planar chamber_wall(double angle) {
  constexpr double major_radius = 330;
  constexpr double minor_radius = 130;
  constexpr double elongation = 1.7;
  constexpr double triangularity = 0.35;
  return {major_radius + minor_radius * std::cos(angle + triangularity * std::sin(angle)),
          minor_radius * elongation * std::sin(angle)};
}

Planar outside_chamber(double angle, double depth) {
  const Planar at = chamber_wall(angle);
  const Planar before = chamber_wall(angle - 0.01);
  const Planar after = chamber_wall(angle + 0.01);
  const Planar along{after.r - before.r, after.z - before.z};
  const double scale = depth / std::hypot(along.r, along.z);
  return {at.r + scale * along.z, at.z - scale * along.r};
}

Profile rounded_box(Planar centre, Planar half) {
  return [=](double angle) -> Planar {
    const double c = std::cos(angle);
    const double s = std::sin(angle);
    const double reach = 1 / std::sqrt(std::hypot(c * c, s * s));
    return {centre.r + half.r * reach * c, centre.z + half.z * reach * s};
  };
}

/// Maths libraries differ in their last bit, and the model's hash must not.
Vec3 snapped(const Vec3& point) {
  const auto snap = [](double value) { return std::round(value * 0x1p18) * 0x1p-18 + 0.0; };
  return {snap(point.x), snap(point.y), snap(point.z)};
}

Vec3 turned(const Vec3& point, double angle) {
  const double c = std::cos(angle);
  const double s = std::sin(angle);
  return {c * point.x - s * point.y, s * point.x + c * point.y, point.z};
}

std::uint32_t steps(double wanted) {
  return static_cast<std::uint32_t>(std::lround(std::max(wanted, 8.0)));
}

double angle_of(std::size_t step, std::size_t count) {
  return revolution * static_cast<double>(step) / static_cast<double>(count);
}

/// Adds a grid that wraps both ways. Its normal is the columns' direction times the rows'.
void add_surface(Mesh& mesh, std::int32_t inside, std::int32_t outside, std::uint32_t rows,
                 std::uint32_t columns,
                 const std::function<Vec3(std::uint32_t, std::uint32_t)>& point_at) {
  mesh.surfaces.push_back({.id = static_cast<std::int32_t>(mesh.surfaces.size() + 1),
                           .forward_volume = inside,
                           .reverse_volume = outside,
                           .first_triangle = mesh.triangles.size(),
                           .triangle_count = std::size_t{2} * rows * columns});
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  for (std::uint32_t row = 0; row < rows; ++row) {
    for (std::uint32_t column = 0; column < columns; ++column) {
      const auto corner = [&](std::uint32_t up, std::uint32_t right) {
        return first + (row + up) % rows * columns + (column + right) % columns;
      };
      mesh.vertices.push_back(snapped(point_at(row, column)));
      mesh.triangles.push_back({corner(0, 0), corner(0, 1), corner(1, 1)});
      mesh.triangles.push_back({corner(0, 0), corner(1, 1), corner(1, 0)});
    }
  }
}

/// Rows lie closer together near the axis, as columns do, which keeps the cells square.
void add_ring(Mesh& mesh, std::int32_t inside, std::int32_t outside, const Profile& profile,
              double triangles) {
  constexpr std::size_t pieces = 4096;
  std::vector<double> length_over_radius{0};
  for (std::size_t piece = 0; piece < pieces; ++piece) {
    const Planar from = profile(angle_of(piece, pieces));
    const Planar to = profile(angle_of(piece + 1, pieces));
    length_over_radius.push_back(length_over_radius.back() +
                                 std::hypot(to.r - from.r, to.z - from.z) / from.r);
  }
  const double around = length_over_radius.back();
  const std::uint32_t rows = steps(std::sqrt(triangles / 2 * around / revolution));
  const std::uint32_t columns = steps(triangles / 2 / rows);

  std::vector<Planar> outline;
  for (std::uint32_t row = 0; row < rows; ++row) {
    const double wanted = around * row / rows;
    const auto after = std::ranges::upper_bound(length_over_radius, wanted);
    const double piece = static_cast<double>(after - length_over_radius.begin()) -
                         (*after - wanted) / (*after - *(after - 1));
    outline.push_back(profile(revolution * piece / pieces));
  }
  add_surface(mesh, inside, outside, rows, columns, [&](std::uint32_t row, std::uint32_t column) {
    return turned({outline[row].r, 0, outline[row].z}, angle_of(column, columns));
  });
}

std::int32_t add_volume(Mesh& mesh, std::string material) {
  const auto id = static_cast<std::int32_t>(mesh.volumes.size() + 1);
  mesh.volumes.push_back({.id = id, .material = std::move(material)});
  return id;
}

void add_chamber_and_shells(Mesh& mesh, double resolution) {
  struct Layer {
    const char* material;
    double depth;  ///< of its outer surface
    double triangles;
  };
  constexpr auto layers = std::to_array<Layer>({{"plasma", 0, 280'000},
                                                {"tungsten", 10, 24'000},
                                                {"lithium_lead", 50, 16'000},
                                                {"steel", 70, 12'000}});
  constexpr double fewest_triangles = 2400;  // with fewer, a surface cuts the one inside it
  for (const Layer& layer : layers) {
    const std::int32_t id = add_volume(mesh, layer.material);
    add_ring(
        mesh, id, &layer == &layers.back() ? complement : id + 1,
        [&](double angle) { return outside_chamber(angle, layer.depth); },
        std::max(layer.triangles * resolution, fewest_triangles));
  }
}

void add_toroidal_field_coils(Mesh& mesh, double resolution) {
  constexpr std::size_t coils = 12;
  const Profile section = rounded_box({95, 0}, {12, 12});  // depth, and distance sideways
  const std::uint32_t rows = std::max(steps(72 * std::sqrt(resolution)), 24U);
  const std::uint32_t columns = steps(8 * std::sqrt(resolution));
  for (std::size_t coil = 0; coil < coils; ++coil) {
    add_surface(mesh, add_volume(mesh, "copper"), complement, rows, columns,
                [&](std::uint32_t row, std::uint32_t column) {
                  const auto [depth, sideways] = section(angle_of(column, columns));
                  const Planar at = outside_chamber(angle_of(row, rows), depth);
                  return turned({at.r, sideways, at.z}, angle_of(coil, coils));
                });
  }
}

void add_ring_coil(Mesh& mesh, Planar centre, Planar half, double resolution) {
  add_ring(mesh, add_volume(mesh, "copper"), complement, rounded_box(centre, half),
           std::max(2000 * resolution, 400.0));
}

}  // namespace

Mesh make_tokamak(double resolution) {
  Mesh mesh;
  add_ring_coil(mesh, {60, 0}, {18, 240}, resolution);
  add_chamber_and_shells(mesh, resolution);
  add_toroidal_field_coils(mesh, resolution);
  for (const Planar centre : {Planar{600, 170}, {600, -170}, {300, 380}, {300, -380}}) {
    add_ring_coil(mesh, centre, {22, 22}, resolution);
  }
  return mesh;
}

}  // namespace peakline::suite

#pragma once

// The steps that make a Model of a Mesh, in the order that they run.

#include <cstddef>
#include <cstdint>
#include <peakline/model.hpp>
#include <string>
#include <vector>

namespace peakline::detail {

/// Three times as many still fit in 32 bits.
inline constexpr std::size_t most_triangles = 1'000'000'000;
inline constexpr std::size_t most_vertices = 3 * most_triangles;

/// What is wrong with a vertex at this point; empty if nothing is.
[[nodiscard]] std::string fault_in_vertex(const Vec3& point);

/// Sorts the surfaces and volumes by id. Throws InvalidArgument for the first fault in the mesh.
void sort_and_validate(Mesh& mesh);

/// The edges that a volume's triangles do not run along equally often in both directions.
struct OpenEdges {
  std::vector<std::size_t> counts;  ///< by `volume_slot`
  std::vector<std::uint32_t> ends;  ///< their vertices, in ascending order
};

[[nodiscard]] OpenEdges find_open_edges(const Mesh& mesh);

/// Makes the triangles use one vertex for all `candidates` that differ by rounding error alone.
/// Returns whether any did.
bool weld(Mesh& mesh, const std::vector<std::uint32_t>& candidates);

/// Turns triangles so that each connected patch faces the way that most of its area does.
void align_neighbours(Mesh& mesh);

/// Turns all triangles of a mesh with one volume if they enclose a negative volume.
void turn_outward(Mesh& mesh);

/// By `volume_slot`, with no open edges counted.
[[nodiscard]] std::vector<Measure> measure_volumes(const Mesh& mesh);

[[nodiscard]] std::string hash_geometry(const Mesh& mesh);

}  // namespace peakline::detail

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

/// Leaves room for boxes in f32.
inline constexpr double largest_coordinate = 1e30;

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

/// Turns the triangles of a mesh with one surface so that they face out of its volume.
void turn_outward(Mesh& mesh);

/// By `volume_slot`, with no open edges counted.
[[nodiscard]] std::vector<Measure> measure_volumes(const Mesh& mesh);

[[nodiscard]] std::string hash_geometry(const Mesh& mesh);

}  // namespace peakline::detail

#include "geometry/model/readers/h5m/geometry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <peakline/error.hpp>

#include "geometry/model/readers/h5m/materials.hpp"
#include "geometry/model/readers/h5m/sets.hpp"
#include "geometry/model/readers/lines.hpp"
#include "geometry/model/steps.hpp"

namespace peakline::detail {
namespace {

constexpr const char* vertices_path = "/tstt/nodes/coordinates";
constexpr const char* elements_path = "/tstt/elements";
constexpr const char* triangles_path = "/tstt/elements/Tri3/connectivity";

std::string describe_elements(const Hdf5File& file) {
  std::vector<std::string> counts;
  if (file.has(elements_path)) {
    for (const std::string& type : file.members(elements_path)) {
      counts.push_back(fmt::format(
          "{} {}", file.rows(fmt::format("{}/{}/connectivity", elements_path, type)),
          type.starts_with("Tet") ? "tetrahedra" : "elements of the type " + quote(type)));
    }
  }
  return counts.empty() ? "no elements" : fmt::format("{}", fmt::join(counts, " and "));
}

std::vector<Vec3> read_vertices(const Hdf5File& file) {
  const std::vector<double> coordinates = file.reals(vertices_path, 3);
  std::vector<Vec3> vertices(coordinates.size() / 3);
  for (std::size_t row = 0; row < vertices.size(); ++row) {
    vertices[row] = {coordinates[3 * row], coordinates[3 * row + 1], coordinates[3 * row + 2]};
    if (const std::string fault = fault_in_vertex(vertices[row]); !fault.empty()) {
      throw InvalidArgument(fmt::format("row {} of {}: {}", row, vertices_path, fault));
    }
  }
  if (vertices.size() > most_vertices) {
    throw InvalidArgument(fmt::format("{} has more than {} rows", vertices_path, most_vertices));
  }
  return vertices;
}

std::vector<Triangle> read_triangles(const Hdf5File& file) {
  const IdRange vertices = ids_of(file, vertices_path);
  const std::vector<std::int64_t> corners = file.integers(triangles_path, 3);
  std::vector<Triangle> triangles(corners.size() / 3);
  for (std::size_t index = 0; index < corners.size(); ++index) {
    if (!vertices.holds(corners[index])) {
      throw InvalidArgument(
          fmt::format("row {} of {}: the vertex id {} is out of range: they run from {} to {}",
                      index / 3, triangles_path, corners[index], vertices.first, vertices.end - 1));
    }
    triangles[index / 3][index % 3] = static_cast<std::uint32_t>(vertices.row_of(corners[index]));
  }
  return triangles;
}

/// DAGMC adds this volume to a model that it opens, so a file that it wrote has it.
bool is_stored_complement(const EntitySet& set) { return set.name == "impl_complement"; }

std::int32_t user_id_of(const EntitySet& set) {
  if (set.user_id <= 0) {
    throw InvalidArgument(fmt::format("a {} has the GLOBAL_ID {}, or none; ids must be positive",
                                      set.kind == SetKind::volume ? "volume" : "surface",
                                      set.user_id));
  }
  return set.user_id;
}

std::int32_t volume_beside(const EntitySets& sets, const EntitySet& surface, std::size_t side) {
  const std::int64_t id = surface.senses[side];
  if (id == 0) {
    return complement;
  }
  if (!sets.ids.holds(id) || sets.rows[sets.ids.row_of(id)].kind != SetKind::volume) {
    throw InvalidArgument(
        fmt::format("the GEOM_SENSE_2 of surface {} names entity {}, which is not a volume",
                    surface.user_id, id));
  }
  const EntitySet& volume = sets.rows[sets.ids.row_of(id)];
  return is_stored_complement(volume) ? complement : user_id_of(volume);
}

/// The file's triangles, which its surfaces take in turn.
struct TrianglePool {
  IdRange ids;
  std::vector<Triangle> triangles;
  std::vector<std::int32_t> owners = std::vector<std::int32_t>(triangles.size());

  void move_to(Mesh& mesh, const IdRange& contents, std::int32_t surface) {
    const IdRange taken = contents.within(ids);
    for (std::int64_t id = taken.first; id < taken.end; ++id) {
      std::int32_t& owner = owners[ids.row_of(id)];
      if (owner == 0) {
        owner = surface;
        mesh.triangles.push_back(triangles[ids.row_of(id)]);
      } else if (owner != surface) {
        throw InvalidArgument(fmt::format("row {} of {} is in both surface {} and surface {}",
                                          ids.row_of(id), triangles_path, owner, surface));
      }
    }
  }
};

void add_surface(Mesh& mesh, const EntitySets& sets, const EntitySet& set, TrianglePool& pool) {
  if (set.senses[0] == 0 && set.senses[1] == 0) {
    if (set.has_parents) {
      throw InvalidArgument(fmt::format(
          "surface {} has no GEOM_SENSE_2 to say on which side its volume lies", set.user_id));
    }
    return;  // it bounds nothing
  }
  Surface surface{user_id_of(set), volume_beside(sets, set, 0), volume_beside(sets, set, 1),
                  mesh.triangles.size()};
  for (const IdRange& range : set.contents) {
    pool.move_to(mesh, range, surface.id);
  }
  surface.triangle_count = mesh.triangles.size() - surface.first_triangle;
  mesh.surfaces.push_back(surface);
}

}  // namespace

Mesh read_geometry(const Hdf5File& file) {
  if (!file.has("/tstt")) {
    throw InvalidArgument("the file is HDF5, but not a MOAB mesh: it has no group /tstt");
  }
  if (!file.has(triangles_path)) {
    throw InvalidArgument(fmt::format("the file holds {}, but no triangles; export the surfaces",
                                      describe_elements(file)));
  }
  Mesh mesh;
  mesh.vertices = read_vertices(file);
  TrianglePool pool{ids_of(file, triangles_path), read_triangles(file)};
  const EntitySets sets = read_sets(file);
  Materials materials = assign_materials(sets);
  mesh.complement_material = std::move(materials.of_complement);
  for (std::size_t row = 0; row < sets.rows.size(); ++row) {
    const EntitySet& set = sets.rows[row];
    if (set.kind == SetKind::volume && !is_stored_complement(set)) {
      mesh.volumes.push_back({user_id_of(set), std::move(materials.of_sets[row])});
    } else if (set.kind == SetKind::surface) {
      add_surface(mesh, sets, set, pool);
    }
  }
  if (mesh.volumes.empty() && mesh.surfaces.empty()) {
    mesh.triangles = std::move(pool.triangles);
  } else if (mesh.triangles.empty()) {
    throw InvalidArgument("the file has volumes and triangles, but no surface that joins them");
  }
  return mesh;
}

}  // namespace peakline::detail

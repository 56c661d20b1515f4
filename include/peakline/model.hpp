#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <peakline/ray.hpp>
#include <string>
#include <vector>

namespace peakline {

/// Indices into the vertices. The normal is (v1 - v0) x (v2 - v0).
using Triangle = std::array<std::uint32_t, 3>;

/// A run of the model's triangles, whose normals point out of the forward volume.
struct Surface {
  std::int32_t id = 0;  ///< positive
  std::int32_t forward_volume = complement;
  std::int32_t reverse_volume = complement;
  std::size_t first_triangle = 0;
  std::size_t triangle_count = 0;
};

struct Volume {
  std::int32_t id = 0;  ///< positive
  std::string material;
};

/// The caller's own geometry. Ids need not be contiguous or in order. The surfaces' runs cover the
/// triangles once each. With no surfaces and no volumes, the triangles bound volume 1 as surface 1,
/// and are turned if they face inward.
struct Mesh {
  std::vector<Vec3> vertices;
  std::vector<Triangle> triangles;
  std::vector<Surface> surfaces;
  std::vector<Volume> volumes;
  std::string complement_material;
};

struct Measure {
  double volume = 0;  ///< enclosed; for the complement, minus that of everything else
  double area = 0;
  std::size_t triangles = 0;
  std::size_t open_edges = 0;  ///< 0 for a closed boundary; rays can leak through any other
};

namespace detail {
struct ModelData;
}

/// Checked geometry that never changes. Copies are cheap. An id that the model lacks throws
/// InvalidArgument.
class Model {
 public:
  /// Throws InvalidArgument, naming the place, for an index, id or coordinate that is not valid.
  /// Cracks of rounding-error width are welded shut. Triangles keep their indices.
  explicit Model(Mesh mesh);

  /// Reads DAGMC .h5m, STL, OBJ or PLY. Throws InvalidArgument with the cause and the place.
  [[nodiscard]] static Model load(const std::filesystem::path& file);

  /// As checked and welded, with surfaces and volumes sorted by id.
  [[nodiscard]] const Mesh& mesh() const;

  [[nodiscard]] bool has_volume(std::int32_t volume) const;
  [[nodiscard]] const std::string& material(std::int32_t volume) const;

  /// The volume on the other side of one of `volume`'s surfaces.
  [[nodiscard]] std::int32_t next_volume(std::int32_t volume, std::int32_t surface) const;

  /// The unit normal that points out of `volume` at one of its triangles; zero if that has no area.
  [[nodiscard]] Vec3 normal(std::int32_t volume, std::uint32_t triangle) const;

  [[nodiscard]] Measure measure(std::int32_t volume) const;

  /// 16 hexadecimal digits that depend on the geometry and ids alone, not on the file or its path.
  [[nodiscard]] std::string hash() const;

 private:
  std::shared_ptr<const detail::ModelData> data_;
};

}  // namespace peakline

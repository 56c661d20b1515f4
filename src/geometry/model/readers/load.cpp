#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <peakline/error.hpp>
#include <peakline/model.hpp>
#include <system_error>

#include "geometry/model/readers/format.hpp"
#include "geometry/model/readers/lines.hpp"
#include "geometry/model/readers/readers.hpp"

namespace peakline {
namespace detail {
namespace {

std::uintmax_t size_of_regular_file(const std::filesystem::path& file) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error) {
    throw InvalidArgument(error == std::errc::not_supported ? "it is not a regular file"
                                                            : error.message());
  }
  if (size == 0) {
    throw InvalidArgument("the file is empty");
  }
  return size;
}

std::string read_start(const std::filesystem::path& file, std::uintmax_t size) {
  std::ifstream stream(file, std::ios::binary);
  std::string bytes(stream ? size : 0, '\0');
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(bytes.size()))) {
    throw InvalidArgument(stream.eof() ? "the file shrank while it was being read"
                                       : std::generic_category().message(errno));
  }
  return bytes;
}

Mesh read_mesh(const std::filesystem::path& file) {
  constexpr std::uintmax_t telling_bytes = 128;
  const std::uintmax_t size = size_of_regular_file(file);
  const std::string start = read_start(file, std::min(size, telling_bytes));
  const ModelFormat format = choose_format(file, start, size);
  if (format == ModelFormat::h5m) {
    return read_h5m(file, size);
  }
  std::string content = read_start(file, size);
  if (!has_binary_stl_size(start, size)) {
    decode_byte_order_mark(content);
  }
  if (format == ModelFormat::stl) {
    return read_stl(content);
  }
  return format == ModelFormat::obj ? read_obj(content) : read_ply(content);
}

/// Files also hold the vertices of curves and of tetrahedra.
void drop_unused_vertices(Mesh& mesh) {
  constexpr std::uint32_t unused = 0xFFFFFFFFU;
  std::vector<std::uint32_t> new_index(mesh.vertices.size(), unused);
  std::vector<Vec3> used;
  for (Triangle& triangle : mesh.triangles) {
    for (std::uint32_t& vertex : triangle) {
      if (new_index[vertex] == unused) {
        new_index[vertex] = static_cast<std::uint32_t>(used.size());
        used.push_back(mesh.vertices[vertex]);
      }
      vertex = new_index[vertex];
    }
  }
  used.shrink_to_fit();
  mesh.vertices = std::move(used);
  mesh.triangles.shrink_to_fit();
}

}  // namespace
}  // namespace detail

Model Model::load(const std::filesystem::path& file) {
  try {
    Mesh mesh = detail::read_mesh(file);
    if (mesh.triangles.empty()) {
      throw InvalidArgument("the file holds no triangles");
    }
    detail::drop_unused_vertices(mesh);
    return Model(std::move(mesh));
  } catch (const InvalidArgument& error) {
    throw InvalidArgument(fmt::format("cannot read {}: {}", file.string(), error.what()));
  } catch (const std::bad_alloc&) {
    throw OutOfMemory(fmt::format("cannot read {}: it does not fit in memory", file.string()));
  }
}

}  // namespace peakline

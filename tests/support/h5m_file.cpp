#include <hdf5.h>

#include <algorithm>
#include <fstream>
#include <iterator>

#include "support/model_files.hpp"
#include "support/program.hpp"

namespace peakline::test {
namespace {

constexpr std::int64_t first_triangle_id = 1000;
constexpr std::int64_t first_set_id = 5000;
constexpr std::size_t text_bytes = 32;

void add_sets(H5mFile& file, const Mesh& mesh) {
  H5mFile::Integers list;
  H5mFile::Integers contents;
  H5mFile::Integers user_ids;
  H5mFile::Integers set_ids;
  H5mFile::Integers dimensions;
  H5mFile::Integers senses;
  H5mFile::Texts categories;
  H5mFile::Texts names;
  const auto add = [&](const char* category, int dimension, int id, const std::string& name) {
    const bool is_surface = dimension == 2;
    set_ids.push_back(first_set_id + std::ssize(set_ids));
    list.insert(list.end(),
                {std::ssize(contents) - 1, -1, std::ssize(senses) / 2 - 1, is_surface ? 8 : 0});
    user_ids.push_back(id);
    dimensions.push_back(dimension);
    categories.emplace_back(category);
    names.push_back(name);
  };
  const auto set_of = [&](std::int32_t volume) {
    const auto found = std::ranges::find(mesh.volumes, volume, &Volume::id);
    return volume == complement ? 0 : first_set_id + (found - mesh.volumes.begin());
  };
  for (const Volume& volume : mesh.volumes) {
    add("Volume", 3, volume.id, "");
  }
  H5mFile::Integers surface_ids;
  for (const Surface& surface : mesh.surfaces) {
    contents.insert(contents.end(),
                    {1, 3, first_triangle_id + static_cast<std::int64_t>(surface.first_triangle),
                     static_cast<std::int64_t>(surface.triangle_count)});
    senses.insert(senses.end(), {set_of(surface.forward_volume), set_of(surface.reverse_volume)});
    add("Surface", 2, surface.id, "");
    surface_ids.push_back(set_ids.back());
  }
  for (const Volume& volume : mesh.volumes) {
    contents.push_back(set_of(volume.id));
    add("Group", 4, -1, "mat:" + volume.material);
  }
  file.tables.insert({{"sets/list", {list, 4, first_set_id}},
                      {"sets/contents", {contents}},
                      {"sets/tags/GLOBAL_ID", {user_ids}},
                      {"sets/tags/CATEGORY", {categories}},
                      {"tags/GEOM_DIMENSION/id_list", {set_ids}},
                      {"tags/GEOM_DIMENSION/values", {dimensions}},
                      {"tags/GEOM_SENSE_2/id_list", {surface_ids}},
                      {"tags/GEOM_SENSE_2/values", {senses, 2}},
                      {"tags/NAME/id_list", {set_ids}},
                      {"tags/NAME/values", {names}}});
}

void write_values(hid_t file, const std::string& path, const H5mFile::Table& table, hid_t type,
                  const void* values, std::size_t count) {
  // MOAB stores a tag of several numbers as one column of arrays.
  const hsize_t columns = table.columns;
  const bool as_arrays = columns > 1 && path.ends_with("/values");
  const hid_t row_type = as_arrays ? H5Tarray_create2(type, 1, &columns) : H5Tcopy(type);
  const std::array<hsize_t, 2> shape{table.claimed_rows == 0 ? count / columns : table.claimed_rows,
                                     columns};
  const hid_t space = H5Screate_simple(as_arrays || columns == 1 ? 1 : 2, shape.data(), nullptr);
  const hid_t links = H5Pcreate(H5P_LINK_CREATE);
  H5Pset_create_intermediate_group(links, 1);
  const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
  H5Pset_obj_track_times(creation, false);  // the same bytes every time
  const hid_t data = H5Dcreate2(file, path.c_str(), row_type, space, links, creation, H5P_DEFAULT);
  if (table.claimed_rows == 0 && count != 0) {
    H5Dwrite(data, row_type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
  }
  if (table.start_id != 0) {
    const hid_t scalar = H5Screate(H5S_SCALAR);
    const hid_t start =
        H5Acreate2(data, "start_id", H5T_NATIVE_INT64, scalar, H5P_DEFAULT, H5P_DEFAULT);
    H5Awrite(start, H5T_NATIVE_INT64, &table.start_id);
    H5Aclose(start);
    H5Sclose(scalar);
  }
  for (const hid_t id : {data, creation, links, space, row_type}) {
    H5Idec_ref(id);
  }
}

void write_table(hid_t file, const std::string& path, const H5mFile::Table& table) {
  if (const auto* integers = std::get_if<H5mFile::Integers>(&table.values)) {
    write_values(file, path, table, H5T_NATIVE_INT64, integers->data(), integers->size());
  } else if (const auto* reals = std::get_if<H5mFile::Reals>(&table.values)) {
    write_values(file, path, table, H5T_NATIVE_DOUBLE, reals->data(), reals->size());
  } else {
    std::string bytes;
    for (std::string text : std::get<H5mFile::Texts>(table.values)) {
      text += '\0';
      text.resize(text_bytes, '#');  // MOAB leaves rubbish after the NUL
      bytes += text;
    }
    const hid_t opaque = H5Tcreate(H5T_OPAQUE, text_bytes);
    write_values(file, path, table, opaque, bytes.data(), bytes.size() / text_bytes);
    H5Tclose(opaque);
  }
}

}  // namespace

H5mFile::H5mFile(const Mesh& mesh) {
  Reals coordinates;
  for (const auto& [x, y, z] : mesh.vertices) {
    coordinates.insert(coordinates.end(), {x, y, z});
  }
  Integers corners;
  for (const auto& [a, b, c] : mesh.triangles) {
    corners.insert(corners.end(), {a + 1, b + 1, c + 1});
  }
  tables["nodes/coordinates"] = {coordinates, 3, 1};
  tables["elements/Tri3/connectivity"] = {corners, 3, first_triangle_id};
  if (!mesh.volumes.empty()) {
    add_sets(*this, mesh);
  }
}

void H5mFile::remove(const std::string& path_prefix) {
  std::erase_if(tables, [&](const auto& entry) { return entry.first.starts_with(path_prefix); });
}

std::string H5mFile::bytes(const std::string& root) const {
  const TemporaryFolder folder;
  const std::filesystem::path path = folder / "made.h5m";
  const hid_t file = H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
  for (const auto& [name, table] : tables) {
    write_table(file, std::filesystem::path(root) / name, table);
  }
  H5Fclose(file);
  std::ifstream stream(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

}  // namespace peakline::test

#pragma once

// Model files made in code, and what loading them gives.

#include <bit>
#include <cstdint>
#include <map>
#include <peakline/model.hpp>
#include <string>
#include <variant>
#include <vector>

namespace peakline::test {

[[nodiscard]] std::string to_text_stl(const Mesh& mesh);
[[nodiscard]] std::string to_binary_stl(const Mesh& mesh, const std::string& header = "");
[[nodiscard]] std::string to_obj(const Mesh& mesh);
[[nodiscard]] std::string to_text_ply(const Mesh& mesh);
[[nodiscard]] std::string to_binary_ply(const Mesh& mesh, std::endian order);

/// The tables of an .h5m file, by their paths under /tstt, for a test to alter.
struct H5mFile {
  using Integers = std::vector<std::int64_t>;
  using Reals = std::vector<double>;
  using Texts = std::vector<std::string>;

  struct Table {
    std::variant<Integers, Reals, Texts> values;
    std::size_t columns = 1;
    std::int64_t start_id = 0;     ///< 0 for none
    std::size_t claimed_rows = 0;  ///< if not 0, the table has this many and none is written
  };

  /// Vertex ids start at 1, triangles at 1000 and sets at 5000. The sets are the volumes, then the
  /// surfaces, then a material's group for each volume.
  explicit H5mFile(const Mesh& mesh);

  [[nodiscard]] Integers& integers(const std::string& path) {
    return std::get<Integers>(tables.at(path).values);
  }
  [[nodiscard]] Texts& names() { return std::get<Texts>(tables.at("tags/NAME/values").values); }
  void remove(const std::string& path_prefix);

  [[nodiscard]] std::string bytes(const std::string& root = "tstt") const;

  std::map<std::string, Table> tables;
};

[[nodiscard]] Model load_model(const std::string& name, const std::string& content);

/// The message of the InvalidArgument that loading throws; empty if it loads.
[[nodiscard]] std::string refusal(const std::string& name, const std::string& content);

}  // namespace peakline::test

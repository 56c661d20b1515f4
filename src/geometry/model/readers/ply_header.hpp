#pragma once

#include <bit>
#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "geometry/model/readers/lines.hpp"

namespace peakline::detail {

struct PlyType {
  std::string_view name;
  std::string_view sized_name;
  std::size_t bytes;
  double (*decode)(const char* bytes, std::endian order);
};

struct PlyProperty {
  std::string_view name;
  const PlyType* type;
  const PlyType* length_type;  ///< null unless it is a list
};

struct PlyElement {
  std::string_view name;
  std::size_t count;
  std::vector<PlyProperty> properties;
};

struct PlyHeader {
  std::optional<std::endian> byte_order;  ///< none for text
  std::vector<PlyElement> elements;
};

/// Leaves `lines` at the header's last line.
[[nodiscard]] PlyHeader read_ply_header(Lines& lines);

}  // namespace peakline::detail

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <peakline/error.hpp>

#include "geometry/model/readers/ply_header.hpp"
#include "geometry/model/readers/polygons.hpp"
#include "geometry/model/readers/readers.hpp"
#include "geometry/model/steps.hpp"

namespace peakline::detail {
namespace {

/// The values after the header, in text or binary. Nothing is allocated on a count's word alone,
/// so a false count runs into the end of the file.
class Body {
 public:
  Body(const Lines& header_end, std::optional<std::endian> order, std::string_view content)
      : lines_(header_end),
        order_(order),
        content_(content),
        offset_(content.size() - lines_.rest().size()) {}

  void begin_row(const PlyElement& element, std::size_t row) {
    element_ = &element;
    row_ = row;
    if (!order_ && !lines_.next()) {
      fail_truncated();
    }
  }

  void end_row() { lines_.expect_end_of_line(); }

  double value(const PlyType& type) {
    if (!order_) {
      return lines_.number();
    }
    if (content_.size() - offset_ < type.bytes) {
      fail_truncated();
    }
    offset_ += type.bytes;
    return type.decode(&content_[offset_ - type.bytes], *order_);
  }

  std::uint32_t whole_below(const PlyType& type, std::size_t limit, std::string_view what) {
    const double number = value(type);
    if (number < 0 || number >= static_cast<double>(limit) || number != std::floor(number)) {
      fail(fmt::format("the {} {} is out of range: it must be a whole number below {}", what,
                       number, limit));
    }
    return static_cast<std::uint32_t>(number);
  }

  std::uint32_t length_of(const PlyProperty& property) {
    return property.length_type == nullptr
               ? 1
               : whole_below(*property.length_type, most_vertices, "list length");
  }

  void skip(const PlyProperty& property) {
    for (std::uint32_t left = length_of(property); left > 0; --left) {
      value(*property.type);
    }
  }

  void expect_end() {
    // Some writers end a binary file with a line break.
    if (order_ ? content_.find_first_not_of("\r\n", offset_) != std::string_view::npos
               : lines_.next()) {
      fail("the file goes on after all that its header declares");
    }
  }

  [[noreturn]] void fail(std::string_view cause) const {
    if (!order_) {
      lines_.fail(cause);
    }
    throw InvalidArgument(fmt::format("byte {}: {}", offset_, cause));
  }

 private:
  [[noreturn]] void fail_truncated() const {
    fail(fmt::format("the file is truncated: it ends at {} {} of {}", quote(element_->name),
                     row_ + 1, element_->count));
  }

  Lines lines_;
  std::optional<std::endian> order_;
  std::string_view content_;
  std::size_t offset_;
  const PlyElement* element_ = nullptr;
  std::size_t row_ = 0;
};

const PlyElement& find_element(const PlyHeader& header, std::string_view name) {
  const auto found = std::ranges::find_if(
      header.elements, [&](const PlyElement& element) { return is_keyword(element.name, name); });
  if (found == header.elements.end()) {
    throw InvalidArgument(
        fmt::format("the file holds no triangles: its header has no '{}' element", name));
  }
  return *found;
}

const PlyProperty* find_coordinate(const PlyElement& vertices, std::string_view name) {
  for (const PlyProperty& property : vertices.properties) {
    if (is_keyword(property.name, name) && property.length_type == nullptr) {
      return &property;
    }
  }
  throw InvalidArgument(fmt::format("the header gives the vertices no property '{}'", name));
}

const PlyProperty* find_corner_list(const PlyElement& faces) {
  for (const PlyProperty& property : faces.properties) {
    if ((is_keyword(property.name, "vertex_indices") ||
         is_keyword(property.name, "vertex_index")) &&
        property.length_type != nullptr) {
      return &property;
    }
  }
  throw InvalidArgument("the header gives the faces no list 'vertex_indices'");
}

/// Where the geometry is among all that a header declares.
struct Layout {
  explicit Layout(const PlyHeader& header)
      : vertices(&find_element(header, "vertex")),
        axes{find_coordinate(*vertices, "x"), find_coordinate(*vertices, "y"),
             find_coordinate(*vertices, "z")},
        corners(find_corner_list(find_element(header, "face"))) {}

  const PlyElement* vertices;
  std::array<const PlyProperty*, 3> axes;
  const PlyProperty* corners;
};

void read_ply_face(Body& body, const Layout& layout, Polygons& polygons) {
  const std::uint32_t corners = body.length_of(*layout.corners);
  if (corners < 3) {
    body.fail(fmt::format("a face needs 3 corners, and this has {}", corners));
  }
  for (std::uint32_t corner = 0; corner < corners; ++corner) {
    polygons.corners.push_back(
        body.whole_below(*layout.corners->type, layout.vertices->count, "vertex index"));
  }
  polygons.end_face();
}

void read_row(Body& body, const PlyElement& element, const Layout& layout, Polygons& polygons) {
  std::array<double, 3> point{};
  for (const PlyProperty& property : element.properties) {
    if (const auto* axis = std::ranges::find(layout.axes, &property); axis != layout.axes.end()) {
      point[static_cast<std::size_t>(axis - layout.axes.begin())] = body.value(*property.type);
    } else if (&property == layout.corners) {
      read_ply_face(body, layout, polygons);
    } else {
      body.skip(property);
    }
  }
  if (&element == layout.vertices) {
    polygons.vertices.push_back({point[0], point[1], point[2]});
    if (const std::string fault = fault_in_vertex(polygons.vertices.back()); !fault.empty()) {
      body.fail(fault);
    }
  }
}

}  // namespace

Mesh read_ply(std::string_view content) {
  Lines lines(content, "#");
  const PlyHeader header = read_ply_header(lines);
  const Layout layout(header);
  Body body(lines, header.byte_order, content);
  Polygons polygons;
  for (const PlyElement& element : header.elements) {
    for (std::size_t row = 0; row < element.count && !element.properties.empty(); ++row) {
      body.begin_row(element, row);
      read_row(body, element, layout, polygons);
      body.end_row();
    }
  }
  body.expect_end();
  return triangulate(std::move(polygons));
}

}  // namespace peakline::detail

#include "geometry/model/readers/ply_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "geometry/model/readers/bytes.hpp"
#include "geometry/model/steps.hpp"

namespace peakline::detail {
namespace {

template <class Number>
constexpr PlyType type_of(std::string_view name, std::string_view sized_name) {
  return {name, sized_name, sizeof(Number), [](const char* bytes, std::endian order) {
            return static_cast<double>(from_bytes<Number>(bytes, order));
          }};
}

constexpr std::array types{
    type_of<std::int8_t>("char", "int8"),    type_of<std::uint8_t>("uchar", "uint8"),
    type_of<std::int16_t>("short", "int16"), type_of<std::uint16_t>("ushort", "uint16"),
    type_of<std::int32_t>("int", "int32"),   type_of<std::uint32_t>("uint", "uint32"),
    type_of<std::int64_t>("long", "int64"),  type_of<std::uint64_t>("ulong", "uint64"),
    type_of<float>("float", "float32"),      type_of<double>("double", "float64")};

const PlyType* find_type(const Lines& lines, std::string_view word) {
  const auto* found = std::ranges::find_if(types, [&](const PlyType& type) {
    return is_keyword(word, type.name) || is_keyword(word, type.sized_name);
  });
  if (found == types.end()) {
    lines.fail("expected a type such as 'float', found " + quote(word));
  }
  return found;
}

std::optional<std::endian> read_byte_order(Lines& lines) {
  const std::string_view word = lines.word();
  if (is_keyword(word, "binary_little_endian")) {
    return std::endian::little;
  }
  if (is_keyword(word, "binary_big_endian")) {
    return std::endian::big;
  }
  if (!is_keyword(word, "ascii")) {
    lines.fail("expected ascii, binary_little_endian or binary_big_endian, found " + quote(word));
  }
  return std::nullopt;
}

PlyElement read_element(Lines& lines) {
  const std::string_view name = lines.word();
  const std::int64_t count = lines.to_integer(lines.word());
  if (count < 0 || std::cmp_greater(count, most_vertices)) {
    lines.fail(fmt::format("the count {} is not from 0 to {}", count, most_vertices));
  }
  return {name, static_cast<std::size_t>(count), {}};
}

PlyProperty read_property(Lines& lines) {
  std::string_view word = lines.word();
  const PlyType* length_type = nullptr;
  if (is_keyword(word, "list")) {
    length_type = find_type(lines, lines.word());
    word = lines.word();
  }
  const PlyType* type = find_type(lines, word);
  return {lines.word(), type, length_type};
}

}  // namespace

PlyHeader read_ply_header(Lines& lines) {
  if (!lines.next() || !is_keyword(lines.word(), "ply")) {
    lines.fail("a PLY file begins with 'ply', and this does not");
  }
  PlyHeader header;
  bool has_format = false;
  while (lines.next()) {
    const std::string_view word = lines.word();
    if (is_keyword(word, "format")) {
      header.byte_order = read_byte_order(lines);
      has_format = true;
    } else if (is_keyword(word, "element")) {
      header.elements.push_back(read_element(lines));
    } else if (is_keyword(word, "property") && !header.elements.empty()) {
      header.elements.back().properties.push_back(read_property(lines));
    } else if (is_keyword(word, "end_header")) {
      if (!has_format) {
        lines.fail("the header has no 'format' line");
      }
      return header;
    } else if (!is_keyword(word, "comment") && !is_keyword(word, "obj_info")) {
      lines.fail(quote(word) + " does not belong here in a PLY header");
    }
  }
  lines.fail("the file is truncated: it ends before 'end_header'");
}

}  // namespace peakline::detail

#include "geometry/model/readers/format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <peakline/error.hpp>

#include "geometry/model/readers/readers.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

struct Kind {
  std::string_view mark;  // an extension, or the first bytes in lower case
  std::string_view name;
  std::optional<ModelFormat> format;
};

constexpr std::array extensions{
    Kind{".h5m", "HDF5", ModelFormat::h5m}, Kind{".stl", "STL", ModelFormat::stl},
    Kind{".obj", "OBJ", ModelFormat::obj}, Kind{".ply", "PLY", ModelFormat::ply}};

constexpr std::array signatures{
    Kind{"\x89hdf\r\n", "HDF5", ModelFormat::h5m},
    Kind{"ply\n", "PLY", ModelFormat::ply},
    Kind{"ply\r", "PLY", ModelFormat::ply},
    Kind{"solid", "STL", ModelFormat::stl},
    Kind{"v ", "OBJ", ModelFormat::obj},
    Kind{"mtllib ", "OBJ", ModelFormat::obj},
    Kind{"version https://git-lfs", "a Git LFS pointer (run `git lfs pull`)", {}},
    Kind{"\x1f\x8b", "gzip data (unpack it)", {}},
    Kind{"pk\x03\x04", "a ZIP archive (unpack it)", {}},
    Kind{"cdf\x01", "NetCDF or Exodus", {}},
    Kind{"cdf\x02", "NetCDF or Exodus", {}},
    Kind{"cube", "a Cubit session (export it for DAGMC)", {}},
    Kind{"# vtk", "VTK", {}},
    Kind{"$meshformat", "a Gmsh mesh", {}},
    Kind{"iso-10303", "STEP (facet it first)", {}},
    Kind{"<", "XML or HTML", {}}};

std::optional<Kind> recognise(std::string_view start, std::uintmax_t size) {
  // A binary STL's header is free text, which may look like anything.
  if (has_binary_stl_size(start, size)) {
    return Kind{"", "binary STL", ModelFormat::stl};
  }
  const std::string text = lower_case(start);
  const auto* found = std::ranges::find_if(
      signatures, [&](const Kind& kind) { return text.starts_with(kind.mark); });
  return found == signatures.end() ? std::nullopt : std::optional(*found);
}

}  // namespace

ModelFormat choose_format(const std::filesystem::path& file, std::string_view start,
                          std::uintmax_t size) {
  const std::string extension = lower_case(file.extension().string());
  const auto* named = std::ranges::find(extensions, extension, &Kind::mark);
  const std::optional<Kind> seen = recognise(start, size);
  if (named != extensions.end() && seen && seen->format != named->format) {
    throw InvalidArgument(fmt::format("the name ends in {}, but the content is {}, not {}",
                                      extension, seen->name, named->name));
  }
  const Kind kind = named != extensions.end() ? *named : seen.value_or(Kind{"", "unknown", {}});
  if (!kind.format) {
    throw InvalidArgument(
        fmt::format("the format is {}; models are .h5m, .stl, .obj or .ply files", kind.name));
  }
  return *kind.format;
}

}  // namespace peakline::detail

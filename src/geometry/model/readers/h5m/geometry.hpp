#pragma once

#include <peakline/model.hpp>

#include "geometry/model/readers/h5m/hdf5_file.hpp"

namespace peakline::detail {

/// The volumes and surfaces of a DAGMC model, or bare triangles if the file has none.
[[nodiscard]] Mesh read_geometry(const Hdf5File& file);

}  // namespace peakline::detail

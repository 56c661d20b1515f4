#pragma once

#include <cstddef>

#include "kernels/lu/lu.hpp"

namespace peakline::detail {

/// The work items of each kernel's groups, and a product's tile.
struct LuShape {
  std::size_t panel_group;  ///< the most; a power of 4
  std::size_t rows_group;
  std::size_t product_group;
  std::size_t solve_group;
  std::size_t tile_rows;
  std::size_t tile_columns;

  [[nodiscard]] constexpr bool is_serial() const { return product_group == 1; }
};

inline constexpr LuShape cpu_lu_shape{.panel_group = 1,
                                      .rows_group = 1,
                                      .product_group = 1,
                                      .solve_group = 1,
                                      .tile_rows = 64,
                                      .tile_columns = 256};

/// On an H100 this factors n = 2048 in f64 in 7.1 ms. No other shape has been measured.
inline constexpr LuShape gpu_lu_shape{.panel_group = 1024,
                                      .rows_group = 256,
                                      .product_group = 128,
                                      .solve_group = 64,
                                      .tile_rows = 64,
                                      .tile_columns = 64};

/// With a shape that need not be the device's own, so that a CPU can test a GPU's.
void lu_opencl(Stream& stream, const LuCall& call, const LuShape& shape);

}  // namespace peakline::detail

#pragma once

#include <cstddef>
#include <cstdint>
#include <peakline/detail/element.hpp>
#include <peakline/detail/tuned.hpp>
#include <peakline/device.hpp>
#include <peakline/reduce.hpp>
#include <string>

#include "kernels/element.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail {

/// How tile.cl cuts an array: a work group takes `group_size` x `rows` vectors.
struct OpenClShape {
  std::size_t group_size;
  std::size_t rows;
  std::size_t vector_bytes;

  [[nodiscard]] constexpr std::size_t tile_bytes() const {
    return group_size * rows * vector_bytes;
  }

  [[nodiscard]] constexpr std::size_t tiles_in(std::size_t bytes) const {
    return divide_up(bytes, tile_bytes());
  }
};

/// An odd number of rows keeps work items off each other's local-memory banks. The tile fits the
/// 32 KiB that OpenCL 1.2 guarantees.
inline constexpr OpenClShape gpu_shape{.group_size = 256, .rows = 5, .vector_bytes = 16};

/// A CPU runs a work group on one thread, so one work item with a long loop suits it.
inline constexpr OpenClShape cpu_shape{.group_size = 1, .rows = 1024, .vector_bytes = 64};

/// Whether a kernel holds its tile in local memory, which limits the rows.
enum class Staging : std::uint8_t { none, local };

/// One of the two shapes above, as tuned.
[[nodiscard]] OpenClShape shape_for(const DeviceInfo& device, const Tuned& tuned, Staging staging);

/// The type in which sums are formed: integers are summed as unsigned, where overflow wraps.
[[nodiscard]] ElementType wrapping_type(ElementType type);

[[nodiscard]] const char* opencl_name(ElementType type);

/// The definitions that tile.cl needs to cut an array of `stored` and work on it as `type`. Throws
/// Unsupported if the device lacks the type.
[[nodiscard]] std::string tile_options(const DeviceInfo& device, ElementType stored,
                                       ElementType type, const OpenClShape& shape);

[[nodiscard]] inline std::string tile_options(const DeviceInfo& device, ElementType type,
                                              const OpenClShape& shape) {
  return tile_options(device, type, type, shape);
}

/// The further definition that group_reduce.cl needs.
[[nodiscard]] const char* operator_option(ReduceOp op);

}  // namespace peakline::detail

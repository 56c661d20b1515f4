#pragma once

// What the OpenCL sort and top-k share.

#include <cstddef>
#include <cstdint>
#include <peakline/detail/tuned.hpp>
#include <peakline/opencl.hpp>
#include <string>
#include <string_view>

#include "kernels/sort/key_code.hpp"

namespace peakline::detail {

/// A work group takes up to `tiles` tiles of `group_size` x `items` keys.
struct RadixShape {
  std::size_t group_size;  ///< 1, or a multiple of 32
  std::size_t items;       ///< odd, to keep work items off each other's banks, and at most 15
  std::size_t tiles;
  std::size_t enough_groups;  ///< to keep the device busy; until then groups take fewer tiles

  [[nodiscard]] constexpr std::size_t tile_size() const { return group_size * items; }
};

/// Its tile of 64-bit keys fits the 32 KiB of local memory that OpenCL 1.2 guarantees. On an H100,
/// 2^28 32-bit keys took 10.0 ms; 10.5 with 1 tile, 11.0 with 8, and 12.0 with 512 work items.
inline constexpr RadixShape gpu_radix_shape{
    .group_size = 256, .items = 13, .tiles = 2, .enough_groups = 2048};

/// A CPU runs a work group on one thread, so one work item with a long loop suits it.
inline constexpr RadixShape cpu_radix_shape{
    .group_size = 1, .items = 1, .tiles = 1U << 16U, .enough_groups = 64};

/// One of the two shapes above, as tuned.
[[nodiscard]] RadixShape radix_shape_for(const DeviceInfo& device, const Tuned& tuned);

/// The keys that each work group takes of `count`.
[[nodiscard]] std::size_t stretch_for(std::size_t count, const RadixShape& shape);

/// The definitions that key_code.cl needs.
[[nodiscard]] std::string radix_options(std::size_t key_size, const RadixShape& shape);

/// Places are 32-bit numbers on OpenCL. Throws Unsupported for a larger `count`.
void require_32_bit_places(std::string_view what, std::size_t count);

/// Launches a kernel whose last parameters are CODE_PARAMETERS.
template <class Bits, class... Arguments>
void launch_with_code(const opencl::Kernel& kernel, Stream& stream, opencl::Grid grid,
                      KeyCode<Bits> code, const Arguments&... arguments) {
  kernel.launch(stream, grid, arguments..., std::uint64_t{code.sign}, std::uint64_t{code.magnitude},
                std::uint64_t{code.negative_nans}, std::uint64_t{code.invert});
}

}  // namespace peakline::detail

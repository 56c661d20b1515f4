#include <algorithm>
#include <cstdint>
#include <peakline/copy.hpp>
#include <peakline/opencl.hpp>
#include <string>

#include "embedded/compact_source.hpp"
#include "kernels/compact/compact.hpp"
#include "kernels/opencl/tile.hpp"
#include "kernels/scan/scan.hpp"
#include "runtime/opencl/stream.hpp"

namespace peakline::detail {
namespace {

/// In place, a tile could overwrite one that has not been read. So the input passes through
/// scratch memory, this many tiles at a time: 40 MiB on a GPU, and no more with tuned tiles.
std::size_t tiles_a_slab(const OpenClShape& shape) {
  constexpr std::size_t most_tiles = 2048;
  const OpenClShape& built_in = shape.group_size == 1 ? cpu_shape : gpu_shape;
  return std::min(most_tiles, most_tiles * built_in.tile_bytes() / shape.tile_bytes());
}

/// Count each tile, scan the counts, then scatter: no work group waits for another.
template <class T>
void compact_tiles(Stream& stream, const CompactCall& call, KeptRun<T> run,
                   const OpenClShape& shape) {
  const std::string options =
      tile_options(stream.device().info(), element_type_of<T>(), shape) + " -DTALLY=uint";
  const Span<const T> input(call.input);
  const auto launch = [&](const char* name, Span<const T> part, std::size_t first,
                          const auto&... rest) {
    const Span<const std::uint8_t> flags(call.flags);
    opencl::Kernel(stream.device(), embedded::compact_source, name, options)
        .launch(stream,
                {.groups = shape.tiles_in(part.size_bytes()), .group_size = shape.group_size}, part,
                std::uint64_t{part.size()},
                call.by_flags() ? flags.subspan(first, part.size()) : flags, int{call.by_flags()},
                run.magnitude, run.first, run.extent, int{run.keeps_outside}, rest...);
  };

  const std::size_t tiles = shape.tiles_in(call.input.size);
  const std::size_t tile_size = shape.tile_bytes() / sizeof(T);
  const bool is_staged = tiles > 1 && call.input.handle == call.output.handle &&
                         call.input.offset == call.output.offset;
  const std::size_t slab_size =
      is_staged ? std::min(tiles, tiles_a_slab(shape)) * tile_size : input.size();
  const std::size_t slab_bytes = is_staged ? slab_size * sizeof(T) : 0;
  const auto scratch =
      OpenClStream::of(stream).outer_scratch<std::byte>(slab_bytes + tiles * sizeof(std::uint64_t));
  const Span<T> slab(scratch.subspan(0, slab_bytes).bytes());
  const Span<std::uint64_t> ends(
      scratch.subspan(slab_bytes, tiles * sizeof(std::uint64_t)).bytes());

  if (tiles > 1) {
    launch("count_tiles", input, 0, ends);
    scan_opencl(stream, {ElementType::u64, ElementType::u64, ends.bytes(), ends.bytes(), true},
                shape);
  }
  for (std::size_t first = 0; first < input.size(); first += slab_size) {
    Span<const T> part = input.subspan(first, std::min(slab_size, input.size() - first));
    if (is_staged) {
      copy(stream, part, slab.subspan(0, part.size()));
      part = slab.subspan(0, part.size());
    }
    launch("scatter_tiles", part, first, ends, std::uint64_t{first / tile_size},
           Span<T>(call.output), Span<std::uint64_t>(call.count));
  }
}

}  // namespace

void compact_opencl(Stream& stream, const CompactCall& call, const OpenClShape& shape) {
  visit_compact(call, [&](auto /*input*/, auto /*output*/, auto run) {
    compact_tiles(stream, call, run, shape);
  });
}

}  // namespace peakline::detail

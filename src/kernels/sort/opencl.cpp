#include "kernels/sort/opencl.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <peakline/error.hpp>
#include <peakline/scan.hpp>
#include <utility>

#include "embedded/sort_source.hpp"
#include "kernels/sort/sort.hpp"
#include "runtime/opencl/stream.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail {
namespace {

constexpr std::uint32_t digit_bits = 8;
constexpr std::size_t digit_values = 256;

/// Enough to keep each group's 1 KiB of counts under a tenth of its keys.
constexpr std::size_t least_keys = 3000;

template <class Bits>
struct KeysAndValues {
  Span<Bits> keys;
  Span<std::byte> values;
};

std::string sort_options(std::size_t key_size, std::size_t value_size, const RadixShape& shape) {
  std::string options = radix_options(key_size, shape);
  if (shape.group_size == 1) {  // its one program takes values of any size
    return options;
  }
  const char* value = value_size == 8 ? "ulong" : "uint";
  return options + fmt::format(" -DVALUE={} -DHAS_VALUES={:d}", value, value_size != 0);
}

/// Count, scan and scatter for each digit, from the last. No work group waits for another. The
/// number of passes is even, so the last one writes the output.
template <class Bits>
void radix_sort(Stream& stream, KeyCode<Bits> code, const Bytes& input, KeysAndValues<Bits> output,
                const RadixShape& shape) {
  const std::size_t count = output.keys.size();
  require_32_bit_places("a sort", count);
  const auto value_size = static_cast<std::uint32_t>(output.values.size() / count);
  const auto stretch = static_cast<std::uint32_t>(stretch_for(count, shape));
  const opencl::Grid grid{.groups = divide_up(count, stretch), .group_size = shape.group_size};
  const std::size_t table_bytes = grid.groups * digit_values * sizeof(std::uint32_t);
  const std::size_t keys_bytes = round_up(output.keys.size_bytes(), 256);
  // The scan takes its own scratch memory in the first pass, before the output is written.
  const auto memory = OpenClStream::of(stream).outer_scratch<std::byte>(table_bytes + keys_bytes +
                                                                        output.values.size());
  const Span<std::uint32_t> table(memory.subspan(0, table_bytes).bytes());
  const KeysAndValues<Bits> spare{Span<Bits>(memory.subspan(table_bytes, keys_bytes).bytes()),
                                  memory.subspan(table_bytes + keys_bytes, output.values.size())};

  const std::string options = sort_options(sizeof(Bits), value_size, shape);
  const opencl::Kernel count_digits(stream.device(), embedded::sort_source, "count_digits",
                                    options);
  const opencl::Kernel scatter(stream.device(), embedded::sort_source, "scatter", options);
  KeysAndValues<Bits> from{Span<Bits>(input), output.values};
  for (std::uint32_t shift = 0; shift < 8 * sizeof(Bits); shift += digit_bits) {
    const KeysAndValues<Bits>& to = shift / digit_bits % 2 == 0 ? spare : output;
    launch_with_code(count_digits, stream, grid, code, from.keys, std::uint64_t{count}, stretch,
                     table, shift, value_size);
    peakline::scan<std::uint32_t>(stream, table, table, ScanKind::exclusive);
    launch_with_code(scatter, stream, grid, code, from.keys, to.keys, from.values, to.values,
                     std::uint64_t{count}, stretch, table, shift, value_size);
    from = to;
  }
}

}  // namespace

RadixShape radix_shape_for(const DeviceInfo& device, const Tuned& tuned) {
  RadixShape shape = device.is_cpu ? cpu_radix_shape : gpu_radix_shape;
  if (device.is_cpu) {
    shape.enough_groups = tuned.pick("groups", cpu_radix_shape.enough_groups, {8, 64, 512});
  } else {
    shape.group_size = tuned.pick("group_size", gpu_radix_shape.group_size, {128, 256});
    shape.items = tuned.pick("items", gpu_radix_shape.items, {7, 13});
    shape.tiles = std::max<std::size_t>(tuned.pick("tiles", gpu_radix_shape.tiles, {1, 2, 8}),
                                        divide_up(least_keys, shape.tile_size()));
  }
  return shape;
}

std::size_t stretch_for(std::size_t count, const RadixShape& shape) {
  return shape.tile_size() *
         std::clamp(count / shape.tile_size() / shape.enough_groups,
                    std::min(divide_up(least_keys, shape.tile_size()), shape.tiles), shape.tiles);
}

std::string radix_options(std::size_t key_size, const RadixShape& shape) {
  return fmt::format("-DKEY={} -DGROUP_SIZE={} -DITEMS={}", key_size == 4 ? "uint" : "ulong",
                     shape.group_size, shape.items);
}

void require_32_bit_places(std::string_view what, std::size_t count) {
  if (count > std::numeric_limits<std::uint32_t>::max()) {
    throw Unsupported(
        fmt::format("on OpenCL {} has fewer than 2^32 elements, not {}", what, count));
  }
}

void sort_opencl(Stream& stream, const SortCall& call, const RadixShape& shape) {
  visit_key_code(call.type, call.order, [&]<class Bits>(KeyCode<Bits> code) {
    radix_sort<Bits>(stream, code, call.input, {Span<Bits>(call.output), {}}, shape);
  });
}

void sort_pairs_opencl(Stream& stream, const SortPairsCall& call, const RadixShape& shape) {
  visit_key_code(call.type, call.order, [&]<class Bits>(KeyCode<Bits> code) {
    radix_sort<Bits>(stream, code, call.keys, {Span<Bits>(call.keys), Span<std::byte>(call.values)},
                     shape);
  });
}

}  // namespace peakline::detail

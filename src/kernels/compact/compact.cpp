#include "kernels/compact/compact.hpp"

#include <cstring>
#include <limits>
#include <peakline/copy.hpp>

#include "kernels/opencl/tile.hpp"
#include "kernels/tuned_for.hpp"
#include "runtime/arguments.hpp"
#include "runtime/build.hpp"

namespace peakline::detail {
namespace {

template <class T>
KeptRun<std::uint64_t> typed_run_kept_by(Compare compare, T operand) {
  using Bits = BitsOf<T>;
  constexpr Bits magnitude = std::is_floating_point_v<T> ? sign_bit<T> - 1 : 0;
  const auto key = [](T value) -> std::uint64_t {
    const auto bits = std::bit_cast<Bits>(value);
    return bits >= sign_bit<T> ? bits ^ magnitude : bits;
  };
  const auto run = [](std::uint64_t first, std::uint64_t last, bool keeps_outside = false) {
    return KeptRun<std::uint64_t>{magnitude, first, last - first, keeps_outside};
  };
  const auto nothing = run(0, std::numeric_limits<Bits>::max(), true);
  if (is_nan(operand)) {
    return compare == Compare::not_equal ? run(0, std::numeric_limits<Bits>::max()) : nothing;
  }
  const std::uint64_t lowest = key(Max<T>::identity);
  const std::uint64_t highest = key(Min<T>::identity);
  // A float zero has two keys, side by side.
  const std::uint64_t first_equal = key(operand == 0 ? static_cast<T>(-T{0}) : operand);
  const std::uint64_t last_equal = key(operand == 0 ? T{0} : operand);
  switch (compare) {
    case Compare::less: return first_equal == lowest ? nothing : run(lowest, first_equal - 1);
    case Compare::less_equal: return run(lowest, last_equal);
    case Compare::greater: return last_equal == highest ? nothing : run(last_equal + 1, highest);
    case Compare::greater_equal: return run(first_equal, highest);
    default: return run(first_equal, last_equal, compare == Compare::not_equal);
  }
}

void run_compact(Stream& stream, const CompactCall& call) {
  require_on_stream("compact", stream, call.input);
  require_on_stream("compact", stream, call.output);
  require_same_count("compact", "input", call.input.size / size_of(call.type), "output",
                     call.output.size / size_of(call.type));
  require_same_or_apart("compact", call.input, call.output);
  require_result("compact", stream, call.input, "count", call.count, sizeof(std::uint64_t));
  require_apart("compact", "output", call.output, "count", call.count);
  if (call.input.size == 0) {
    fill_bytes(stream, Span<std::uint64_t>(call.count), 0);
    return;
  }
  const Device device = stream.device();
  if (device.backend() == Backend::cpu) {
    compact_cpu(stream, call);
  } else if (device.backend() == Backend::opencl) {
    const Tuned tuned = tuned_for(stream, "compact", call.type, call.input);
    compact_opencl(stream, call, shape_for(device.info(), tuned, Staging::local));
  } else if constexpr (built_with_cuda) {
    compact_cuda(stream, call);
  }
}

}  // namespace

KeptRun<std::uint64_t> run_kept_by(ElementType type, Compare compare, const void* operand) {
  KeptRun<std::uint64_t> run{};
  visit_element(type, [&]<class T>(T value) {
    std::memcpy(&value, operand, sizeof value);
    run = typed_run_kept_by(compare, value);
  });
  return run;
}

void compact_by_flags(Stream& stream, ElementType type, const Bytes& input, const Bytes& flags,
                      const Bytes& output, const Bytes& count) {
  require_on_stream("compact", stream, flags);
  require_same_count("compact", "input", input.size / size_of(type), "flags", flags.size);
  require_apart("compact", "flags", flags, "count", count);
  require_apart("compact", "flags", flags, "output", output);
  run_compact(stream, {type, input, flags, {}, output, count});
}

void compact_by_comparison(Stream& stream, ElementType type, const Bytes& input, Compare compare,
                           const void* operand, const Bytes& output, const Bytes& count) {
  run_compact(stream, {type, input, {}, run_kept_by(type, compare, operand), output, count});
}

}  // namespace peakline::detail

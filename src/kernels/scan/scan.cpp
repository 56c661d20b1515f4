#include "kernels/scan/scan.hpp"

#include "kernels/opencl/tile.hpp"
#include "kernels/tuned_for.hpp"
#include "runtime/arguments.hpp"
#include "runtime/build.hpp"

namespace peakline::detail {
namespace {

void run_scan(Stream& stream, const ScanCall& call) {
  if (call.input.size == 0) {
    return;
  }
  const Device device = stream.device();
  if (device.backend() == Backend::cpu) {
    scan_cpu(stream, call);
  } else if (device.backend() == Backend::opencl) {
    const Tuned tuned = tuned_for_totals(stream, "scan", call.type, call.sum_type, call.input);
    scan_opencl(stream, call, shape_for(device.info(), tuned, Staging::local));
  } else if constexpr (built_with_cuda) {
    scan_cuda(stream, call);
  }
}

}  // namespace

void scan(Stream& stream, ElementType type, const Bytes& input, const Bytes& output,
          ScanKind kind) {
  require_on_stream("scan", stream, input);
  require_on_stream("scan", stream, output);
  require_same_size("scan", input.size, output.size);
  require_same_or_apart("scan", input, output);
  run_scan(stream, {type, type, input, output, kind == ScanKind::inclusive});
}

void widening_scan(Stream& stream, ElementType input_type, ElementType output_type,
                   const Bytes& input, const Bytes& output, ScanKind kind) {
  require_on_stream("scan", stream, input);
  require_on_stream("scan", stream, output);
  require_same_count("scan", "input", input.size / size_of(input_type), "output",
                     output.size / size_of(output_type));
  require_apart("scan", input, output);
  run_scan(stream, {input_type, output_type, input, output, kind == ScanKind::inclusive});
}

}  // namespace peakline::detail

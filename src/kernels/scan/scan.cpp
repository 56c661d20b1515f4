#include "kernels/scan/scan.hpp"

#include "kernels/opencl/tile.hpp"
#include "runtime/arguments.hpp"
#include "runtime/build.hpp"

namespace peakline::detail {

void scan(Stream& stream, ElementType type, const Bytes& input, const Bytes& output,
          ScanKind kind) {
  require_on_stream("scan", stream, input);
  require_on_stream("scan", stream, output);
  require_same_size("scan", input.size, output.size);
  require_same_or_apart("scan", input, output);
  if (input.size == 0) {
    return;
  }
  const ScanCall call{
      .type = type, .input = input, .output = output, .inclusive = kind == ScanKind::inclusive};
  const Device device = stream.device();
  if (device.backend() == Backend::cpu) {
    scan_cpu(stream, call);
  } else if (device.backend() == Backend::opencl) {
    scan_opencl(stream, call, shape_for(device.info()));
  } else if constexpr (built_with_cuda) {
    scan_cuda(stream, call);
  }
}

}  // namespace peakline::detail

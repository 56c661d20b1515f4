#include <peakline/detail/tuned.hpp>
#include <peakline/opencl.hpp>
#include <string>

#include "embedded/md5_source.hpp"
#include "kernels/md5/md5.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail {

void md5_opencl(Stream& stream, const Md5Call& call) {
  const bool is_cpu = stream.device().info().is_cpu;
  const std::size_t lanes = is_cpu ? 16 : 1;
  const Tuned tuned(stream, {"md5", 1, call.bytes.size()});
  const std::size_t group_size = is_cpu ? 1 : tuned.pick("group_size", 128, {32, 64, 128, 256});
  const opencl::Kernel kernel(stream.device(), embedded::md5_source, "hash_messages",
                              "-DLANES=" + std::to_string(lanes));
  const std::uint64_t count = call.digests.size();
  kernel.launch(stream, {.groups = divide_up(count, lanes * group_size), .group_size = group_size},
                call.bytes, std::uint64_t{call.bytes.size()}, call.offsets,
                int{!call.offsets.empty()}, call.length, Span<std::uint8_t>(call.digests.bytes()),
                count);
}

}  // namespace peakline::detail

#include "harness/staging.hpp"

#include <algorithm>
#include <peakline/buffer.hpp>
#include <peakline/copy.hpp>
#include <peakline/cpu.hpp>

namespace peakline::detail {

void visit_on_host(Stream& stream, const Bytes& bytes, std::size_t element_size, Access access,
                   const std::function<void(void*, std::size_t, std::size_t)>& visit) {
  const auto visit_in_parallel = [&](std::span<std::byte> host, std::size_t offset) {
    cpu::parallel_for(host.size() / element_size, [&](std::size_t first, std::size_t last) {
      visit(host.data() + first * element_size, offset / element_size + first, last - first);
    });
  };
  const Span<std::byte> all(bytes);
  if (bytes.backend == Backend::cpu) {
    visit_in_parallel({all.data(), all.size()}, 0);
    return;
  }
  constexpr std::size_t staging_bytes = std::size_t{32} << 20U;
  const std::size_t piece = std::max(staging_bytes / element_size, std::size_t{1}) * element_size;
  const Buffer<std::byte> staging(Device("cpu"), std::min(piece, all.size()));
  for (std::size_t offset = 0; offset < all.size(); offset += piece) {
    const Span<std::byte> part = all.subspan(offset, std::min(piece, all.size() - offset));
    const std::span host(staging.data(), part.size());
    if (access == Access::read) {
      peakline::download(stream, part, host);
    }
    visit_in_parallel(host, offset);
    if (access == Access::write) {
      peakline::upload(stream, host, part);
    }
  }
}

}  // namespace peakline::detail

#include <gnu/libc-version.h>
#include <malloc.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "alloc/replay.hpp"
#include "peers/allocators/gauged.hpp"
#include "peers/peer.hpp"

namespace peakline::suite {
namespace {

std::size_t mapped_bytes() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

class Malloc final : public GaugedAllocator {
  /// mallinfo2 walks every free chunk, and other cases can leave millions. So during a replay the
  /// heap's growth is read from the size of the address space.
  [[nodiscard]] Reading read_gauge() const override {
#if __GLIBC_PREREQ(2, 33)
    if (!is_idle()) {
      return {.held = mapped_bytes() - outside_heap_, .in_use = 0};
    }
    const std::size_t mapped = mapped_bytes();
    const auto heap = mallinfo2();
    outside_heap_ = mapped - (heap.arena + heap.hblkhd);
    return {.held = heap.arena + heap.hblkhd, .in_use = heap.uordblks + heap.hblkhd};
#else
    return {};  // the older mallinfo overflows at 2 GiB
#endif
  }

  Span<std::byte> obtain(std::size_t bytes) override {
    void* block = std::malloc(bytes);
    if (block == nullptr) {
      throw OutOfMemory("malloc refused " + std::to_string(bytes) + " bytes");
    }
    return host_span(static_cast<std::byte*>(block), bytes);
  }

  void release(void* block) override { std::free(block); }

  mutable std::size_t outside_heap_ = 0;
};

}  // namespace
}  // namespace peakline::suite

void peakline_register(peakline::Registry& registry) {
  using namespace peakline;
  registry.prepare<suite::Replay>(
      suite::peer("malloc", Backend::cpu, std::string("glibc ") + gnu_get_libc_version()),
      [](suite::Replay& replay, Case&) {
        return replay.through(std::make_shared<suite::Malloc>());
      });
}

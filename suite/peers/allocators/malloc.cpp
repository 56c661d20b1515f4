#include <gnu/libc-version.h>
#include <malloc.h>

#include <cstdlib>

#include "alloc/replay.hpp"
#include "peers/allocators/gauged.hpp"
#include "peers/peer.hpp"

namespace peakline::suite {
namespace {

class Malloc final : public GaugedAllocator {
  [[nodiscard]] Reading read_gauge() const override {
#if __GLIBC_PREREQ(2, 33)
    const auto heap = mallinfo2();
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

// Allocators that the check of `alloc` must catch.

#include "alloc/replay.hpp"

namespace peakline::test {
namespace {

enum class Fault : std::uint8_t { overlaps, scribbles };

class Faulty final : public Allocator {
 public:
  Faulty(const Device& device, Fault fault) : sound_(make_allocator(device)), fault_(fault) {}

 private:
  Span<std::byte> allocate_bytes(Stream& stream, std::size_t bytes) override {
    if (fault_ == Fault::scribbles) {
      fill_bytes(stream, last_, 0);
      return last_ = sound_->allocate<std::byte>(stream, bytes);
    }
    detail::Bytes block = sound_->allocate<std::byte>(stream, bytes - alignment).bytes();
    block.size = bytes;
    return Span<std::byte>(block);
  }

  void deallocate_bytes(Stream& stream, Span<std::byte> block) override {
    sound_->deallocate(
        stream, block.subspan(0, block.size() - (fault_ == Fault::overlaps ? alignment : 0)));
  }

  std::shared_ptr<Allocator> sound_;
  Fault fault_;
  Span<std::byte> last_;
};

}  // namespace
}  // namespace peakline::test

void peakline_register(peakline::Registry& registry) {
  using namespace peakline;
  for (const test::Fault fault : {test::Fault::overlaps, test::Fault::scribbles}) {
    registry.prepare<suite::Replay>(
        {.name = fault == test::Fault::overlaps ? "overlaps" : "scribbles"},
        [fault](suite::Replay& replay, Case& setup) {
          return replay.through(std::make_shared<test::Faulty>(setup.stream().device(), fault));
        });
  }
}

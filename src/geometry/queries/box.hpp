#pragma once

#include <bit>
#include <cstdint>
#include <limits>

namespace peakline::detail {

/// x, y, z and an unused lane, in one vector register on any CPU.
using Float4 = float __attribute__((vector_size(16)));

struct Box {
  static constexpr float infinity = std::numeric_limits<float>::infinity();

  Float4 low{infinity, infinity, infinity, infinity};
  Float4 high{-infinity, -infinity, -infinity, -infinity};

  void add(const Box& other) {
    low = other.low < low ? other.low : low;
    high = other.high > high ? other.high : high;
  }

  [[nodiscard]] Float4 doubled_centre() const { return low + high; }

  [[nodiscard]] float half_area() const {
    const Float4 size = high - low;
    return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
  }
};

/// What a tree is built over: a box, and the child that stands for it. A build moves each leaf many
/// times, so the child rides in the box's unused lane.
class Leaf {
 public:
  Leaf() = default;
  Leaf(const Box& box, std::uint32_t child) : low_(std::bit_cast<Words>(box.low)), high_(box.high) {
    low_[3] = child;
  }

  [[nodiscard]] Box box() const {
    return {.low = std::bit_cast<Float4>(low_ & Words{~0U, ~0U, ~0U, 0}), .high = high_};
  }
  [[nodiscard]] std::uint32_t child() const { return low_[3]; }

 private:
  using Words = std::uint32_t __attribute__((vector_size(16)));

  Words low_{};
  Float4 high_{};
};

}  // namespace peakline::detail

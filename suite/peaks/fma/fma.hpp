#pragma once

// Every thread keeps `width` x `chains` values; value k starts at k + thread % 8. A rotation puts
// each through 16 dependent multiply-adds, x = x * factor + term: fifteen give 1 - x, the last
// gives 2 - x, and together they add one. The thread writes the sum of its values. The constants
// arrive at run time, so no step can be left out, and all the arithmetic is exact in every type.

#include "peaks/peaks.hpp"

namespace peakline::suite {

enum class FmaType : std::uint8_t { f16, f32, f64, i32, i64 };

inline constexpr unsigned steps_per_rotation = 16;
inline constexpr unsigned thread_variety = 8;

struct FmaShape {
  unsigned width;   ///< lanes of a vector
  unsigned chains;  ///< vectors that do not depend on each other

  [[nodiscard]] unsigned values() const { return width * chains; }
  bool operator==(const FmaShape&) const = default;
};

struct FmaLaunch {
  FmaType type = FmaType::f32;
  FmaShape shape{};
  unsigned rotations = 0;
  Span<std::uint32_t> sums;  ///< one a thread
  float factor = -1;
  float term = 1;
  float last_term = 2;
};

// Each throws Unsupported for a shape that the device cannot hold.
void run_fma_cpu(const FmaLaunch& launch);
void run_fma_cuda(Stream& stream, const FmaLaunch& launch);
[[nodiscard]] PeakKernel<FmaLaunch> build_fma_opencl(const Device& device, FmaType type,
                                                     FmaShape shape);

}  // namespace peakline::suite

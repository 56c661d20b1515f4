#pragma once

// A line against a wide node's eight boxes, two at a time in f16.
//
// A plane's byte is read as a subnormal f16. Distances count from where the line enters the node,
// in a unit that is chosen for each node, so rounding moves a plane by at most a quarter of a step.
// With the eighth that a steep slope may lose, that is `plane_clearance`.

#include <cuda_fp16.h>

#include <peakline/cuda/detail/instructions.cuh>
#include <peakline/cuda/warp.cuh>
#include <peakline/detail/rays/dialect.hpp>

#include "geometry/queries/wide_node.hpp"

namespace peakline::detail::rays {

/// What the box test takes from a `Line`, by the model's axes.
struct Slabs {
  float per_origin[3];
  float near_offset[3];
  float widening;  ///< of a box's two sides together, in `grid_origin_unit`s

  template <class Line>
  [[nodiscard]] static __device__ Slabs of(const Line& line, float margin) {
    Slabs slabs{.widening = margin * (2 / grid_origin_unit)};
    for (uint32_t axis = 0; axis < 3; ++axis) {
      const auto along = [&](const float* values) {
        const float later = line.axes[1] == axis ? values[1] : values[2];
        return line.axes[0] == axis ? values[0] : later;
      };
      slabs.per_origin[axis] = along(line.inverse) * grid_origin_unit;
      slabs.near_offset[axis] = along(line.near_offset);
    }
    return slabs;
  }
};

class HalfLine {
 public:
  /// For the whole warp.
  __device__ HalfLine() {
    const auto weights_of = [](uint32_t index) {
      const uint32_t bit = 1U << 2 * (index ^ first_row());
      return (256 - bit) | (256 - 2 * bit) << 8U;
    };
    for (uint32_t pair = 0; pair < 2; ++pair) {
      const uint32_t four = weights_of(2 * pair) | weights_of(2 * pair + 1) << 16U;
      // Through a shuffle, or the compiler would work it out again for every node.
      weights_[pair] = cu::shuffle(static_cast<int>(four), cu::lane_index());
    }
  }

  __device__ void aim(const Slabs& slabs) {
    for (int axis = 0; axis < 3; ++axis) {
      const bool is_descending = slabs.per_origin[axis] < 0;
      per_origin_[axis] = slabs.per_origin[axis];
      near_offset_[axis] = slabs.near_offset[axis];
      widening_[axis] = slabs.widening * fabs(slabs.per_origin[axis]);
      near_bytes_[axis] = is_descending ? high_bytes | nearer_slots(axis, true) << top_byte
                                        : low_bytes | nearer_slots(axis, false) << top_byte;
      far_bytes_[axis] = is_descending ? low_bytes : high_bytes;
    }
  }

  [[nodiscard]] __device__ uint32_t nearest_slot(Group group) const {
    return highest_bit(nearest_member(group << top_byte, near_bytes_)) - top_byte;
  }

  /// A bit for each slot whose box the line meets between its origin and `limit`.
  [[nodiscard]] __device__ uint32_t meet(const WideNode* nodes, uint32_t node, float limit,
                                         Group& children) const {
    const uint32_t turn = first_row();
    uint32_t rows[4][4];
    for (uint32_t index = 0; index < 4; ++index) {
      const uint4 row = __ldg(reinterpret_cast<const uint4*>(nodes) + (node * 4 + (index ^ turn)));
      memcpy(rows[index], &row, sizeof row);
    }
    uint32_t words[4]{rows[0][3], rows[1][3], rows[2][3], rows[3][3]};
    swap_if((turn & 1U) != 0, words[0], words[1]);
    swap_if((turn & 1U) != 0, words[2], words[3]);
    swap_if((turn & 2U) != 0, words[0], words[2]);
    swap_if((turn & 2U) != 0, words[1], words[3]);
    children = words[3];

    const Local line = localise(words, limit);
    int met = 0;
    for (uint32_t index = 0; index < 4; ++index) {
      half2 near[3];
      half2 far[3];
      for (int axis = 0; axis < 3; ++axis) {
        const half2 low = two_planes(rows[index][axis], near_bytes_[axis]);
        near[axis] = axis == 0 ? fma_from_zero(low, line.slope[axis], line.near[axis])
                               : __hfma2(low, line.slope[axis], line.near[axis]);
        far[axis] = __hfma2(two_planes(rows[index][axis], far_bytes_[axis]), line.slope[axis],
                            line.far[axis]);
      }
      const half2 entry = __hmax2(__hmax2(near[0], near[1]), near[2]);
      const half2 exit = __hmin2(__hmin2(__hmin2(far[0], far[1]), far[2]), line.limit);
      const auto is_met = static_cast<int>(__hleu2_mask(entry, exit));  // -1 or 0 in each half
      met = index % 2 == 0 ? __dp2a_lo(is_met, weights_[index / 2], met)
                           : __dp2a_hi(is_met, weights_[index / 2], met);
    }
    return static_cast<uint32_t>(met);
  }

 private:
  static constexpr uint32_t low_bytes = 0x4240;
  static constexpr uint32_t high_bytes = 0x4341;
  static constexpr uint32_t top_byte = 24;
  static constexpr float byte_as_half = 0x1p-24F;
  static_assert(grid_step_unit == grid_origin_unit * byte_as_half);

  /// In one node, the line meets a plane at plane * slope + near, or + far on its way out.
  struct Local {
    half2 slope[3];
    half2 near[3];
    half2 far[3];
    half2 limit;
  };

  [[nodiscard]] __device__ Local localise(const uint32_t* grid, float limit) const {
    float slope[3];
    float near[3];
    int entries[3];  // floats that are not negative compare as integers
    float quickest = 0;
    for (int index = 0; index < 3; ++index) {
      slope[index] = __uint_as_float(grid[index] << grid_step_shift) * per_origin_[index];
      near[index] = fma(static_cast<float>(static_cast<int32_t>(grid[index])), per_origin_[index],
                        near_offset_[index]);
      entries[index] = __float_as_int(
          fma(slope[index] - fabs(slope[index]), 127.5F * byte_as_half, near[index]));
      const float crossing = fma(widening_[index], 1 / (256 * byte_as_half), fabs(slope[index]));
      quickest = index == 0 ? crossing : fmin(quickest, crossing);
    }
    const float entry = __int_as_float(__vimax3_s32_relu(entries[0], entries[1], entries[2]));
    // A steeper slope would overflow. It is taken to be this one, which moves the line by under an
    // eighth of a step before it leaves the node along the quickest axis.
    const float steepest = quickest * 0x1p13F;
    Local line;
    float slopes[3];
    for (int index = 0; index < 3; ++index) {
      const float scale = scale_for(fmax(steepest, fabs(slope[index])));
      const float from_entry = (near[index] - entry) * scale;
      const half2 both = __floats2half2_rn(from_entry, fma(widening_[index], scale, from_entry));
      line.near[index] = __low2half2(both);
      line.far[index] = __high2half2(both);
      slopes[index] = slope[index] * scale;
    }
    const half2 first = __floats2half2_rn(slopes[0], slopes[1]);
    const half2 second = __floats2half2_rn(slopes[2], (limit - entry) * scale_for(steepest));
    line.slope[0] = __low2half2(first);
    line.slope[1] = __high2half2(first);
    line.slope[2] = __low2half2(second);
    line.limit = __high2half2(second);
    return line;
  }

  /// L1 serves four lanes a cycle only if they read different banks, so each has its own order.
  [[nodiscard]] static __device__ uint32_t first_row() { return threadIdx.x % 4; }

  static __device__ void swap_if(bool wanted, uint32_t& first, uint32_t& second) {
    const uint32_t old_first = first;
    first = wanted ? second : first;
    second = wanted ? old_first : second;
  }

  /// From 1 to 1.125 times 2^15 / slope.
  [[nodiscard]] static __device__ float scale_for(float slope) {
    return __uint_as_float(__float_as_uint(0x1p15F) + __float_as_uint(1) - __float_as_uint(slope));
  }

  [[nodiscard]] static __device__ half2 two_planes(uint32_t word, uint32_t bytes) {
    half2 planes;
    // __byte_perm would spend an instruction on masking its selector.
    asm("prmt.b32 %0, %1, 0, %2;"
        : "=r"(reinterpret_cast<uint32_t&>(planes))
        : "r"(word), "r"(bytes));
    return planes;
  }

  [[nodiscard]] static __device__ half2 fma_from_zero(const half2& a, const half2& b,
                                                      const half2& c) {
#if __CUDA_ARCH__ >= 800
    return __hfma2_relu(a, b, c);
#else
    return __hmax2(__hfma2(a, b, c), __float2half2_rn(0));
#endif
  }

  float per_origin_[3];
  float near_offset_[3];
  float widening_[3];       ///< from the near offset to the far one
  uint32_t near_bytes_[3];  ///< with `nearer_slots` in the top byte, which a selector leaves unused
  uint32_t far_bytes_[3];
  int weights_[2];  ///< a byte for each slot in the order that this lane loads them: minus its bit
};

}  // namespace peakline::detail::rays

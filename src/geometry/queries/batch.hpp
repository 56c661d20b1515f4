#pragma once

#include <algorithm>
#include <bit>
#include <peakline/scene.hpp>

#include "geometry/queries/scene_data.hpp"

namespace peakline::detail {

namespace rays {
#include "geometry/queries/batch_layout.inl"
}

/// A checked batch. Spans that the caller did not give are empty.
struct BatchCall {
  int query = rays::query_fire;
  std::size_t count = 0;
  Span<const double> inputs;
  InVolume volume = complement;
  BatchOptions options;
  Bytes answers;
  Span<Segment> segments;

  /// How many doubles make one input.
  [[nodiscard]] std::uint32_t width() const { return query == rays::query_closest ? 3 : 6; }
  [[nodiscard]] std::uint32_t history_length() const {
    return static_cast<std::uint32_t>(options.history.size() / count);
  }
  [[nodiscard]] std::uint32_t segments_each() const {
    return static_cast<std::uint32_t>(std::min<std::size_t>(segments.size() / count, UINT32_MAX));
  }

  /// For the back ends that have pointers.
  [[nodiscard]] rays::Batch with_pointers() const;
};

/// How a back end sorts a batch before it answers: in pieces, to bound the scratch memory.
struct Binning {
  std::size_t smallest_piece;  ///< for fewer, sorting costs more than it saves
  std::size_t largest_piece;
  std::size_t queries_per_bin;

  [[nodiscard]] constexpr std::uint32_t bits_for(std::size_t count) const {
    return static_cast<std::uint32_t>(std::bit_width(count / queries_per_bin / 2));
  }
};

// Chosen on an H100 with 80M rays from a point: 4.0e9 rays/s, against 2.4e9 unsorted and 3.4e9 with
// four queries a bin, when the scatter's writes no longer meet in L2.
inline constexpr Binning gpu_binning{
    .smallest_piece = 1U << 18U, .largest_piece = 1U << 25U, .queries_per_bin = 64};

/// Calls `visitor(query, Real{})` with the query as a compile-time constant.
template <class Visitor>
void visit_query(int query, Precision precision, const Visitor& visitor) {
  const auto visit_one_of = [&]<int... Query>(auto real, std::integer_sequence<int, Query...>) {
    ((query == Query ? visitor(std::integral_constant<int, Query>{}, real) : void()), ...);
  };
  if (precision == Precision::f32) {
    visit_one_of(float{}, std::integer_sequence<int, rays::query_fire, rays::query_occluded>{});
  } else {
    visit_one_of(double{}, std::make_integer_sequence<int, rays::query_track + 1>{});
  }
}

void answer_cpu(const SceneData& scene, const BatchCall& call);
void answer_cuda(Stream& stream, const SceneData& scene, const BatchCall& call);
void answer_opencl(Stream& stream, const SceneData& scene, const BatchCall& call);
void answer_vulkan(Stream& stream, const SceneData& scene, const BatchCall& call);

/// The first query of `batch`, on this thread.
void answer_one_cpu(const SceneData& scene, int query, Precision precision,
                    const rays::Batch& batch);

}  // namespace peakline::detail

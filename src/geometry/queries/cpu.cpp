#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "geometry/queries/batch.hpp"
#include "runtime/cpu/threads.hpp"
#include "support/arithmetic.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geometry/queries/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::rays::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Chosen on an AMD Zen 3.
constexpr Binning binning{.smallest_piece = 1U << 14U, .largest_piece = 1U << 19U, .queries_per_bin = 8};

template <class Real>
struct Tracer {
  // clang-format off
#include <peakline/detail/rays/line.inl>
#include <peakline/detail/rays/triangle.inl>
#include <peakline/detail/rays/stack.inl>
#if HWY_TARGET == HWY_SCALAR
#include <peakline/detail/rays/boxes.inl>
#else
#include "geometry/queries/vector_boxes.inl"
#endif
#include <peakline/detail/rays/fire.inl>
#include <peakline/detail/rays/closest.inl>
#include "geometry/queries/track.inl"
#include "geometry/queries/answer.inl"
#include "geometry/queries/bins.inl"
  // clang-format on

  static_assert(sizeof(Facet) == sizeof(StoredFacet<Real>));
};

using Answer = void (*)(const SceneView&, const Batch&, std::size_t);

template <int Query, class Real>
void answer_one(const SceneView& scene, const Batch& batch, std::size_t index) {
  Tracer<Real>::answer(Query, &scene, &batch, index);
}

Answer answer_for(int query, Precision precision) {
  Answer found = nullptr;
  visit_query(query, precision, [&]<class Query, class Real>(Query, Real) { found = answer_one<Query::value, Real>; });
  return found;
}

/// The indices of `count` inputs, by bin.
std::vector<std::uint32_t> sort_into_bins(const SceneView& scene, const double* inputs, std::uint32_t width, std::uint32_t count) {
  const std::uint32_t bits = binning.bits_for(count);
  const BinPlan plan = Tracer<double>::plan_bins(&scene, inputs, width, count, bits);
  std::vector<std::uint32_t> bins(count);
  std::vector<std::uint32_t> starts(std::size_t{1} << bits);
  for (std::size_t index = 0; index < count; ++index) {
    bins[index] = Tracer<double>::bin_of(&scene, &plan, inputs + index * width, width);
    ++starts[bins[index]];
  }
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
  std::vector<std::uint32_t> order(count);
  for (std::uint32_t index = 0; index < count; ++index) {
    order[starts[bins[index]]++] = index;
  }
  return order;
}

void answer_piece(const SceneView& scene, const BatchCall& call, std::size_t first, std::size_t count) {
  const Answer answer = answer_for(call.query, call.options.precision);
  const Batch batch = call.with_pointers();
  if (count < binning.smallest_piece) {
    for (std::size_t index = first; index < first + count; ++index) {
      answer(scene, batch, index);
    }
    return;
  }
  const std::size_t width = call.width();
  const std::size_t answer_bytes = call.answers.size / call.count;
  const auto order = sort_into_bins(scene, batch.inputs + first * width, call.width(), static_cast<std::uint32_t>(count));
  for (std::size_t place = 0; place < count; ++place) {
    constexpr std::size_t lead = 8;
    const std::size_t ahead = first + order[std::min(place + lead, count - 1)];
    __builtin_prefetch(batch.inputs + ahead * width);
    __builtin_prefetch(batch.inputs + (ahead + 1) * width - 1);
    __builtin_prefetch(static_cast<char*>(batch.answers) + ahead * answer_bytes, 1);
    answer(scene, batch, first + order[place]);
  }
}

}  // namespace

void answer_batch(const SceneView& scene, const BatchCall& call) {
  constexpr std::size_t worth_a_thread = 64;
  const std::size_t pieces = round_up(divide_up(call.count, binning.largest_piece), cpu::thread_count());
  const std::size_t size = std::max(divide_up(call.count, pieces), worth_a_thread);
  for_each_in_turn(divide_up(call.count, size), [&](std::size_t piece) {
    answer_piece(scene, call, piece * size, std::min(size, call.count - piece * size));
  });
}

void answer_first(const SceneView& scene, int query, Precision precision, const Batch& batch) {
  answer_for(query, precision)(scene, batch, 0);
}

}  // namespace peakline::detail::rays::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace peakline::detail {

namespace rays {
namespace {

HWY_EXPORT(answer_batch);
HWY_EXPORT(answer_first);

auto best_answer_batch() { return &HWY_DYNAMIC_DISPATCH(answer_batch); }
auto best_answer_first() { return &HWY_DYNAMIC_DISPATCH(answer_first); }

}  // namespace
}  // namespace rays

void answer_cpu(const SceneData& scene, const BatchCall& call) { rays::best_answer_batch()(scene.view, call); }

void answer_one_cpu(const SceneData& scene, int query, Precision precision, const rays::Batch& batch) {
  rays::best_answer_first()(scene.view, query, precision, batch);
}

}  // namespace peakline::detail
#endif

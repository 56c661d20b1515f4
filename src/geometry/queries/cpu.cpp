#include <algorithm>
#include <array>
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
constexpr Binning binning{
    .smallest_piece = 1U << 14U, .largest_piece = 1U << 19U, .queries_per_bin = 64};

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

/// Hands out a piece's queries in sorted order, and fetches those that come soon after.
class Queue {
 public:
  Queue(const BatchCall& call, std::size_t first, std::vector<std::uint32_t> order)
      : inputs_(call.inputs.data()),
        width_(call.width()),
        answers_(static_cast<char*>(address_of(call.answers))),
        answer_bytes_(call.answers.size / call.count),
        first_(first),
        order_(std::move(order)) {}

  [[nodiscard]] bool is_empty() const { return taken_ == order_.size(); }

  [[nodiscard]] std::size_t take() {
    constexpr std::size_t lead = 8;
    const std::size_t ahead = first_ + order_[std::min(taken_ + lead, order_.size() - 1)];
    __builtin_prefetch(inputs_ + ahead * width_);
    __builtin_prefetch(inputs_ + (ahead + 1) * width_ - 1);
    __builtin_prefetch(answers_ + ahead * answer_bytes_, 1);
    return first_ + order_[taken_++];
  }

 private:
  const double* inputs_;
  std::size_t width_;
  char* answers_;
  std::size_t answer_bytes_;
  std::size_t first_;
  std::vector<std::uint32_t> order_;
  std::size_t taken_ = 0;
};

#if HWY_TARGET != HWY_SCALAR
#include "geometry/queries/volley.inl"
#endif

template <int Query, class Real>
[[gnu::noinline]] void answer_one(const SceneView& scene, const Batch& batch, std::size_t index) {
  Tracer<Real>::answer(Query, &scene, &batch, index);
}

template <int Query, class Real>
void answer_all(const SceneView& scene, const Batch& batch, Queue& queue) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (Query == query_fire || Query == query_occluded) {
    Volley<Query, Real>(scene, batch, queue).fire_all();
  }
#endif
  while (!queue.is_empty()) {
    answer_one<Query, Real>(scene, batch, queue.take());
  }
}

/// The indices of `count` inputs, by bin.
std::vector<std::uint32_t> sort_into_bins(const SceneView& scene, const double* inputs,
                                          std::uint32_t width, std::uint32_t count) {
  std::vector<std::uint32_t> order(count);
  if (count < binning.smallest_piece) {
    std::iota(order.begin(), order.end(), 0U);
    return order;
  }
  const std::uint32_t bits = binning.bits_for(count);
  const BinPlan plan = Tracer<double>::plan_bins(&scene, inputs, width, count, bits);
  std::vector<std::uint32_t> bins(count);
  std::vector<std::uint32_t> starts(std::size_t{1} << bits);
  for (std::size_t index = 0; index < count; ++index) {
    bins[index] = Tracer<double>::bin_of(&scene, &plan, inputs + index * width, width);
    ++starts[bins[index]];
  }
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
  for (std::uint32_t index = 0; index < count; ++index) {
    order[starts[bins[index]]++] = index;
  }
  return order;
}

void answer_piece(const SceneView& scene, const BatchCall& call, std::size_t first,
                  std::size_t count) {
  const Batch batch = call.with_pointers();
  Queue queue(call, first,
              sort_into_bins(scene, batch.inputs + first * call.width(), call.width(),
                             static_cast<std::uint32_t>(count)));
  visit_query(call.query, call.options.precision, [&]<class Query, class Real>(Query, Real) {
    answer_all<Query::value, Real>(scene, batch, queue);
  });
}

}  // namespace

void answer_batch(const SceneView& scene, const BatchCall& call) {
  constexpr std::size_t worth_a_thread = 64;
  const std::size_t pieces =
      round_up(divide_up(call.count, binning.largest_piece), cpu::thread_count());
  const std::size_t size = std::max(divide_up(call.count, pieces), worth_a_thread);
  for_each_in_turn(divide_up(call.count, size), [&](std::size_t piece) {
    answer_piece(scene, call, piece * size, std::min(size, call.count - piece * size));
  });
}

void answer_first(const SceneView& scene, int query, Precision precision, const Batch& batch) {
  visit_query(query, precision, [&]<class Query, class Real>(Query, Real) {
    answer_one<Query::value, Real>(scene, batch, 0);
  });
}

}  // namespace peakline::detail::rays::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace peakline::detail {

namespace rays {
namespace {

HWY_EXPORT(answer_batch);
HWY_EXPORT(answer_first);

auto best_answer_batch() { return HWY_DYNAMIC_DISPATCH(answer_batch); }
auto best_answer_first() { return HWY_DYNAMIC_DISPATCH(answer_first); }

}  // namespace
}  // namespace rays

void answer_cpu(const SceneData& scene, const BatchCall& call) {
  rays::best_answer_batch()(scene.view, call);
}

void answer_one_cpu(const SceneData& scene, int query, Precision precision,
                    const rays::Batch& batch) {
  rays::best_answer_first()(scene.view, query, precision, batch);
}

}  // namespace peakline::detail
#endif

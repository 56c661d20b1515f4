#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <numeric>
#include <span>
#include <vector>

#include "geometry/queries/batch.hpp"
#include "geometry/queries/beam_side.hpp"
#include "geometry/queries/box.hpp"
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
    .smallest_piece = 1U << 14U, .largest_piece = 1U << 20U, .queries_per_bin = 16};
// A search for the closest triangle reads so much that even a few gain from a neighbour's lines.
constexpr std::size_t fewest_points_to_sort = 256;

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

  [[nodiscard]] std::size_t taken() const { return taken_; }

  /// Keeps a query that was taken, or all those before `place`, for after `start_again`.
  void put_back(std::size_t index) { order_[kept_++] = static_cast<std::uint32_t>(index - first_); }
  void skip_to(std::size_t place) {
    while (taken_ < place) {
      order_[kept_++] = order_[taken_++];
    }
  }

  void start_again() {
    skip_to(order_.size());
    order_.resize(kept_);
    taken_ = kept_ = 0;
  }

 private:
  const double* inputs_;
  std::size_t width_;
  char* answers_;
  std::size_t answer_bytes_;
  std::size_t first_;
  std::vector<std::uint32_t> order_;
  std::size_t taken_ = 0;
  std::size_t kept_ = 0;
};

#if HWY_TARGET != HWY_SCALAR
#include "geometry/queries/beam.inl"
#include "geometry/queries/nearest.inl"
#include "geometry/queries/volley.inl"
#endif

template <int Query, class Real>
[[gnu::noinline]] void answer_one(const SceneView& scene, const Batch& batch, std::size_t index) {
  Tracer<Real>::answer(Query, &scene, &batch, index);
}

template <int Query, class Real>
void answer_all(const SceneView& scene, const Batch& batch,
                [[maybe_unused]] std::span<const std::uint32_t> bin_ends, Queue& queue) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (Query == query_fire || Query == query_occluded) {
    if (!bin_ends.empty()) {
      fire_in_beams<Real>(scene, Query, batch, bin_ends, queue);
    }
    Volley<Real>(scene, Query, batch, queue).fire_all();
  } else if constexpr (Query == query_closest) {
    find_nearest<Real>(scene, batch, queue);
  }
#endif
  while (!queue.is_empty()) {
    answer_one<Query, Real>(scene, batch, queue.take());
  }
}

/// `bin_of` for each input, with a table for each axis in place of its loop over the bits.
std::vector<std::uint32_t> bins_of(const SceneView& scene, const BinPlan& plan,
                                   const double* inputs, std::uint32_t width, std::uint32_t count) {
  using Rays = Tracer<double>;
  constexpr int axes = 5;
  std::vector<std::uint32_t> tables[axes];
  for (int axis = 0; axis < axes; ++axis) {
    for (std::uint32_t cell = 0; cell <= static_cast<std::uint32_t>(plan.last_cell[axis]); ++cell) {
      tables[axis].push_back(Rays::bits_of(&plan, axis, cell));
    }
  }
  std::vector<std::uint32_t> bins(count);
  for (std::size_t index = 0; index < count; ++index) {
    float place[axes];
    Rays::locate(&scene, inputs + index * width, width, place);
    for (int axis = 0; axis < axes; ++axis) {
      bins[index] |=
          plan.bits[axis] != 0 ? tables[axis][Rays::cell_of(&plan, axis, place[axis])] : 0;
    }
  }
  return bins;
}

struct Sorted {
  std::vector<std::uint32_t> order;
  std::vector<std::uint32_t> bin_ends;  ///< in `order`; none if it was not worth sorting
};

Sorted sort_into_bins(const SceneView& scene, const double* inputs, std::uint32_t width,
                      std::uint32_t count, std::size_t fewest) {
  std::vector<std::uint32_t> order(count);
  if (count < fewest) {
    std::iota(order.begin(), order.end(), 0U);
    return {.order = std::move(order), .bin_ends = {}};
  }
  const std::uint32_t bits = binning.bits_for(count);
  const BinPlan plan = Tracer<double>::plan_bins(&scene, inputs, width, count, bits);
  const std::vector<std::uint32_t> bins = bins_of(scene, plan, inputs, width, count);
  std::vector<std::uint32_t> places(std::size_t{1} << bits);
  for (const std::uint32_t bin : bins) {
    ++places[bin];
  }
  std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
  for (std::uint32_t index = 0; index < count; ++index) {
    order[places[bins[index]]++] = index;
  }
  return {.order = std::move(order), .bin_ends = std::move(places)};
}

void answer_piece(const SceneView& scene, const BatchCall& call, std::size_t first,
                  std::size_t count) {
  const Batch batch = call.with_pointers();
  Sorted sorted = sort_into_bins(
      scene, batch.inputs + first * call.width(), call.width(), static_cast<std::uint32_t>(count),
      call.query == query_closest ? fewest_points_to_sort : binning.smallest_piece);
  Queue queue(call, first, std::move(sorted.order));
  visit_query(call.query, call.options.precision, [&]<class Query, class Real>(Query, Real) {
    answer_all<Query::value, Real>(scene, batch, sorted.bin_ends, queue);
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

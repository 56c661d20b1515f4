#include "harness/tuning/search.hpp"

#include <algorithm>
#include <limits>
#include <set>
#include <span>

#include "results/contention.hpp"
#include "results/statistics.hpp"

namespace peakline::detail {
namespace {

constexpr double most_shapes_at_once = 32;
constexpr int most_passes_over_knobs = 3;

/// `base` with every combination of the knobs' values. Names are sorted, so labels are unique.
std::vector<Fields> variations(Fields base, std::span<const Knob> knobs) {
  std::erase_if(base, [&](const auto& field) {
    return std::ranges::count(knobs, field.first, &Knob::name) != 0;
  });
  std::vector<Fields> shapes{base};
  for (const Knob& knob : knobs) {
    for (const Fields& earlier : std::vector(shapes)) {
      for (const Value& value : knob.alternatives) {
        shapes.emplace_back(earlier).emplace_back(knob.name, value);
        std::ranges::sort(shapes.back(), {}, &Fields::value_type::first);
      }
    }
  }
  return shapes;
}

/// A gain within the drift between runs may be gone in the next one.
bool is_ahead(const Result& challenger, const Result& holder) {
  return challenger.seconds &&
         (!holder.seconds ||
          challenger.seconds->median * (1 + assumed_drift) < holder.seconds->median);
}

/// On busy CPUs, whichever shape wakes the fewest threads would win.
bool is_surely_ahead(const Result& challenger, const Result& holder) {
  return is_ahead(challenger, holder) && cpu_wait(challenger) == 0 && cpu_wait(holder) == 0 &&
         (!challenger.seconds || !holder.seconds ||
          challenger.seconds->ci_high < holder.seconds->ci_low);
}

class ShapeSearch {
 public:
  explicit ShapeSearch(const MeasureShapes& measure) : measure_(&measure) {}

  /// Varies these knobs of the best shape so far. Returns whether it found a better one.
  bool advance(std::span<const Knob> knobs) {
    const std::vector<Fields> shapes = variations(tuned_.shape, knobs);
    const std::vector<Result> results = measure(shapes, SearchStage::search);
    const auto holder =
        static_cast<std::size_t>(std::ranges::find(shapes, tuned_.shape) - shapes.begin());
    const auto fastest = std::ranges::min_element(results, {}, [](const Result& result) {
      return result.seconds ? result.seconds->median : std::numeric_limits<double>::infinity();
    });
    if (!is_ahead(*fastest, results[holder])) {
      return false;
    }
    tuned_.shape = shapes[static_cast<std::size_t>(fastest - results.begin())];
    return true;
  }

  /// The fastest of many is also the luckiest, so its samples so far do not count.
  TunedCase confirm() {
    for (const bool goes_first : {false, true}) {
      if (tuned_.shape.empty()) {
        break;
      }
      const std::vector<Result> results =
          measure(goes_first ? std::vector<Fields>{tuned_.shape, {}}
                             : std::vector<Fields>{{}, tuned_.shape},
                  SearchStage::confirmation);
      tuned_.best = goes_first ? results.front() : results.back();
      if (!is_surely_ahead(tuned_.best, tuned_.built_in)) {
        tuned_.shape.clear();
      }
    }
    if (tuned_.shape.empty()) {
      tuned_.best = tuned_.built_in;
    }
    tuned_.shapes_tried = tried_.size();
    return tuned_;
  }

 private:
  /// A shape that has once been rejected stays so, whatever it gives later.
  std::vector<Result> measure(const std::vector<Fields>& shapes, SearchStage stage) {
    std::vector<Result> results = (*measure_)(shapes, stage);
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      Result& result = results[i];
      result.implementation = shape_label(shapes[i]);
      tried_.insert(result.implementation);
      const auto earlier =
          std::ranges::find(tuned_.rejected, result.implementation, &Result::implementation);
      if (shapes[i].empty()) {
        result = tuned_.built_in = tuned_.built_in.status == Status::ok ? result : tuned_.built_in;
      } else if (earlier != tuned_.rejected.end()) {
        result = *earlier;
      } else if (result.status != Status::ok) {
        tuned_.rejected.push_back(result);
      }
    }
    return results;
  }

  const MeasureShapes* measure_;
  TunedCase tuned_;
  std::set<std::string> tried_;
};

}  // namespace

bool TunedCase::is_settled() const { return best.status == Status::ok && cpu_wait(best) == 0; }

std::string shape_label(const Fields& shape) { return shape.empty() ? "built-in" : to_text(shape); }

TunedCase search_shapes(const std::vector<Knob>& knobs, const MeasureShapes& measure) {
  ShapeSearch search(measure);
  double shapes = 1;
  for (const Knob& knob : knobs) {
    shapes *= static_cast<double>(knob.alternatives.size() + 1);
  }
  if (shapes <= most_shapes_at_once || knobs.size() == 1) {
    search.advance(knobs);
    return search.confirm();
  }
  bool has_moved = true;
  for (int pass = 0; pass < most_passes_over_knobs && has_moved; ++pass) {
    has_moved = false;
    for (const Knob& knob : knobs) {
      has_moved = search.advance({&knob, 1}) || has_moved;
    }
  }
  return search.confirm();
}

std::vector<Result> pack(const TunedCase& tuned) {
  std::vector<Result> results{tuned.built_in, tuned.best};
  results[0].annotations = tuned.workload;
  results[1].annotations = tuned.shape;
  set(results[1].counters, "shapes_tried", static_cast<std::int64_t>(tuned.shapes_tried));
  results.insert(results.end(), tuned.rejected.begin(), tuned.rejected.end());
  return results;
}

TunedCase unpack(const std::vector<Result>& results) {
  TunedCase tuned;
  tuned.built_in = tuned.best = results.front();
  if (results.size() > 1) {
    tuned.best = results[1];
    tuned.shape = results[1].annotations;
    tuned.workload = results[0].annotations;
    tuned.shapes_tried = static_cast<std::size_t>(
        std::get<std::int64_t>(*find(results[1].counters, "shapes_tried")));
    tuned.rejected.assign(results.begin() + 2, results.end());
  }
  return tuned;
}

}  // namespace peakline::detail

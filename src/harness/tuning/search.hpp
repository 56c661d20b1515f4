#pragma once

// Which shapes to try, and which one wins. It knows no device and no clock.
//
// A shape is the knobs that differ from their built-in values, so the empty one is built in.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "results/record.hpp"

namespace peakline::detail {

struct Knob {
  std::string name;
  std::vector<Value> alternatives;  ///< to its built-in value
};

enum class SearchStage : std::uint8_t { search, confirmation };

/// Times and checks the shapes in fresh samples, and gives a result for each.
using MeasureShapes = std::function<std::vector<Result>(const std::vector<Fields>&, SearchStage)>;

/// What the search of one case came to.
struct TunedCase {
  Result built_in;
  Result best;      ///< `built_in` again, unless another shape was confirmed
  Fields shape;     ///< of `best`
  Fields workload;  ///< what a library kernel's shape is saved by; empty for tunable axes
  std::size_t shapes_tried = 0;
  std::vector<Result> rejected;  ///< other shapes that were wrong, failed or were skipped

  /// `best` works, and other programs left it the CPUs. Only then is it worth saving.
  [[nodiscard]] bool is_settled() const;
};

/// "rows=7 threads=128", or "built-in".
[[nodiscard]] std::string shape_label(const Fields& shape);

/// Tries every shape if they are few, and else one knob at a time. The fastest wins only if, in
/// each of two more rounds, it is 2% faster than the built-in one and their intervals lie apart.
[[nodiscard]] TunedCase search_shapes(const std::vector<Knob>& knobs, const MeasureShapes& measure);

// A worker's messages hold results, so a tuned case travels as those. A case's blank results, which
// is what remains of one whose set-up crashed, unpack too.
[[nodiscard]] std::vector<Result> pack(const TunedCase& tuned);
[[nodiscard]] TunedCase unpack(const std::vector<Result>& results);

}  // namespace peakline::detail

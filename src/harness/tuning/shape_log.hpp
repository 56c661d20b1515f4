#pragma once

// The launch shape that a result was measured in, as counters.

#include <string>
#include <string_view>
#include <vector>

#include "harness/catalog.hpp"
#include "results/record.hpp"
#include "tuning/hook.hpp"

namespace peakline::detail {

inline constexpr std::string_view shape_prefix = "shape.";

/// The counters that start with `shape_prefix`, without it.
[[nodiscard]] Fields shape_of(const Result& result);

/// The saved or first value of each tunable axis that `axes` lacks.
[[nodiscard]] Fields tunable_values(const BenchmarkSpec& benchmark, const Fields& axes,
                                    const DeviceInfo& device);

/// Notes a case's tunable values, and the knobs that the library picks while it lasts.
class ShapeLog {
 public:
  ShapeLog(const BenchmarkSpec& benchmark, const Fields& tunable_values);

  /// A counter for each, and a remark on those that are not the built-in ones.
  void add_to(Result& result) const;

 private:
  void note(const std::string& name, const Value& value, const Value& built_in);

  Fields used_;
  Fields tuned_;
  PickHook hook_;
};

}  // namespace peakline::detail

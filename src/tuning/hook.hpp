#pragma once

#include <functional>
#include <peakline/detail/tuned.hpp>
#include <span>
#include <string_view>

#include "support/pinned.hpp"

namespace peakline::detail {

/// One call of `Tuned::pick`.
struct Pick {
  Workload workload;
  std::string_view knob;
  unsigned built_in;
  std::span<const unsigned> values;
  unsigned value;  ///< what the kernel is about to use
};

/// While it lasts, it sees every pick that this thread makes, and may change the value. The newest
/// hook sees a pick first.
class PickHook : Pinned {
 public:
  explicit PickHook(std::function<void(Pick&)> see);
  ~PickHook();

 private:
  friend class Tuned;

  std::function<void(Pick&)> see_;
  const PickHook* older_;
};

}  // namespace peakline::detail

#pragma once

#include <peakline/benchmark/case.hpp>
#include <peakline/buffer.hpp>
#include <peakline/detail/problem.hpp>
#include <vector>

#include "harness/timers/timer.hpp"
#include "support/pinned.hpp"

namespace peakline::detail {

/// What a Case's set-up has said about its results.
struct Notes {
  Fields counters;
  std::string remark;
};

/// The harness's side of a Case.
class CaseState : Pinned {
 public:
  CaseState(const Device& device, Timer& timer, Fields axes, Effort effort);

  [[nodiscard]] Stream& stream() { return stream_; }
  [[nodiscard]] Timer& timer() { return timer_; }
  [[nodiscard]] Notes& notes() { return notes_; }
  [[nodiscard]] bool has_to_restore() const { return !restorers_.empty(); }

  void poison_outputs();
  void restore_inputs();

 private:
  friend class peakline::Case;

  Timer& timer_;
  Fields axes_;
  Effort effort_;
  Notes notes_;
  std::vector<Allocation> memory_;
  std::vector<TimedCall> poisoners_;
  std::vector<TimedCall> restorers_;
  Stream stream_;
};

}  // namespace peakline::detail

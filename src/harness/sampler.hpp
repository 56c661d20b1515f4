#pragma once

#include <cstddef>

#include "harness/case_state.hpp"
#include "harness/request.hpp"
#include "harness/sampling.hpp"
#include "harness/sensors/sensors.hpp"

namespace peakline::detail {

/// Takes the samples of one implementation of one case.
class Sampler {
 public:
  /// Warms the call up, so that compiling and loading are over before any stream is held.
  Sampler(CaseState& state, TimedCall call, const Work& work, Mode mode);

  /// Throws if the call launches on CUDA's default stream, where no sample would see its work.
  void require_own_stream();

  [[nodiscard]] Sample take();

  /// One more call, made as a sample's is, into poisoned outputs.
  void run_for_check();

  /// Calls back to back, with nothing between them but the restoring of their input.
  void run_untimed(std::size_t calls);

  /// Of all its samples.
  [[nodiscard]] const sensed::Words& throttle_reasons() const { return throttle_reasons_; }

  /// The call waits for its stream, so it is timed without the hold.
  [[nodiscard]] bool synchronises() const { return hold_ == Hold::no; }

  /// The set-up gave the counter `clock` the value "host": the job is the call itself, not the
  /// work that it queues.
  [[nodiscard]] bool is_on_host() const { return is_on_host_; }
  [[nodiscard]] std::size_t batch() const { return batch_; }

 private:
  [[nodiscard]] Timing time_calls(std::size_t calls, bool poison);

  CaseState* state_;
  TimedCall call_;
  Mode mode_;
  Lines flush_;
  double overhead_seconds_;
  bool is_on_host_;
  Sensors* sensors_;
  sensed::Words throttle_reasons_;
  Hold hold_ = Hold::yes;
  std::size_t batch_ = 1;
  double waited_seconds_ = 0;  ///< in the last timed calls
};

}  // namespace peakline::detail

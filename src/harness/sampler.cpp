#include "harness/sampler.hpp"

#include <algorithm>
#include <peakline/error.hpp>

#include "harness/timers/cpu_wait.hpp"

namespace peakline::detail {
namespace {

bool asks_for_host_clock(const Notes& notes) {
  const Value* clock = find(notes.counters, "clock");
  return clock != nullptr && *clock == Value("host");
}

Timing time_on_host(Stream& stream, const TimedCall& call) {
  const Clock::time_point start = Clock::now();
  call(stream);
  const double seconds = seconds_since(start);
  stream.synchronize();
  return {.device_seconds = seconds, .wall_seconds = seconds, .hold_expired = false};
}

}  // namespace

Sampler::Sampler(CaseState& state, TimedCall call, const Work& work, Mode mode)
    : state_(&state),
      call_(std::move(call)),
      mode_(mode),
      // A job that writes leaves its last lines in the cache, unpaid for; starting it on a dirty
      // cache has it pay for as many. A job that only reads owes nothing.
      flush_(work.bytes_written > 0 ? Lines::dirty : Lines::clean),
      overhead_seconds_(work.overhead_seconds),
      is_on_host_(asks_for_host_clock(state.notes())),
      sensors_(&sensors_of(state.stream().device().info())) {
  run_untimed(1);

  if (mode == Mode::warm && !state.has_to_restore()) {
    constexpr double batch_seconds = 1e-3;
    constexpr double largest_batch = 128;  // a held stream queues only so many launches
    const double one_call = time_calls(1, false).device_seconds;
    batch_ = static_cast<std::size_t>(std::clamp(batch_seconds / one_call, 1.0, largest_batch));
  }
}

void Sampler::require_own_stream() {
  const TimedCall restored_call = [this](Stream& stream) {
    state_->restore_inputs();
    call_(stream);
  };
  if (!is_on_host_ && state_->timer().misses_work_of(state_->stream(), restored_call)) {
    throw InvalidArgument(
        "it queues work on CUDA's default stream, which is not timed; launch on "
        "cu::handle(stream)");
  }
}

Sample Sampler::take() {
  const Timing timing = time_calls(batch_, false);
  const auto calls = static_cast<double>(batch_);
  const sensed::Words reasons = sensors_->throttle_reasons();
  throttle_reasons_.insert(reasons.begin(), reasons.end());
  return {
      .seconds = timing.device_seconds / calls - overhead_seconds_,
      .wall_seconds = timing.wall_seconds / calls,
      .throttled = !reasons.empty(),
      .waiting = waited_seconds_ > 0 ? std::min(1.0, waited_seconds_ / timing.wall_seconds) : 0};
}

void Sampler::run_for_check() { static_cast<void>(time_calls(batch_, true)); }

void Sampler::run_untimed(std::size_t calls) {
  for (std::size_t done = 0; done < calls; ++done) {
    state_->restore_inputs();
    call_(state_->stream());
  }
  state_->stream().synchronize();
}

Timing Sampler::time_calls(std::size_t calls, bool poison) {
  Stream& stream = state_->stream();
  Timer& timer = state_->timer();
  const TimedCall batch = [&](Stream& on) {
    for (std::size_t done = 0; done < calls; ++done) {
      call_(on);
    }
  };
  for (int attempt = 1;; ++attempt) {
    sensors_->watch_throttling();
    CpuWaitWatch waits(stream.device().info());
    if (mode_ == Mode::warm) {
      timer.settle(stream);
      state_->restore_inputs();
      call_(stream);
    }
    if (poison) {
      state_->poison_outputs();
    }
    state_->restore_inputs();
    if (mode_ == Mode::cold) {
      timer.flush_cache(stream, flush_);
      timer.settle(stream);
    } else {
      stream.synchronize();
    }
    waits.start();
    const Timing timing =
        is_on_host_ ? time_on_host(stream, batch) : timer.time(stream, batch, hold_);
    waited_seconds_ = waits.seconds();
    if (!timing.hold_expired) {
      return timing;
    }
    if (attempt == 2) {  // once may have been a busy host
      hold_ = Hold::no;
    }
  }
}

}  // namespace peakline::detail

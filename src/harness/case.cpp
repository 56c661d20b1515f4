#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <peakline/error.hpp>

#include "harness/case_state.hpp"
#include "harness/staging.hpp"
#include "results/record.hpp"
#include "support/units.hpp"

namespace peakline {
namespace {

template <class T>
T axis_value(const detail::Fields& axes, std::string_view name, std::string_view kind) {
  const Value* value = detail::find(axes, name);
  if (value == nullptr || !std::holds_alternative<T>(*value)) {
    throw InvalidArgument(fmt::format("the case has no {} axis '{}'", kind, name));
  }
  return std::get<T>(*value);
}

}  // namespace

namespace detail {

CaseState::CaseState(const Device& device, Timer& timer, Fields axes, Effort effort)
    : timer_(timer), axes_(std::move(axes)), effort_(effort), stream_(device) {}

void CaseState::poison_outputs() {
  for (const TimedCall& poison : poisoners_) {
    poison(stream_);
  }
}

void CaseState::restore_inputs() {
  for (const TimedCall& restore : restorers_) {
    restore(stream_);
  }
}

}  // namespace detail

Stream& Case::stream() const { return state_->stream_; }
const DeviceInfo& Case::device() const { return stream().device().info(); }
Effort Case::effort() const { return state_->effort_; }

bool Case::has(std::string_view axis) const { return detail::find(state_->axes_, axis) != nullptr; }

std::int64_t Case::integer(std::string_view axis) const {
  return axis_value<std::int64_t>(state_->axes_, axis, "integer");
}

std::size_t Case::size(std::string_view axis) const {
  const std::int64_t value = integer(axis);
  if (value < 0) {
    throw InvalidArgument(fmt::format("{} is a size, and cannot be {}", axis, value));
  }
  return static_cast<std::size_t>(value);
}

double Case::real(std::string_view axis) const {
  return axis_value<double>(state_->axes_, axis, "float");
}
std::string Case::text(std::string_view axis) const {
  return axis_value<std::string>(state_->axes_, axis, "string");
}

void Case::poison_with(std::function<void(Stream&)> poison) {
  state_->poisoners_.push_back(std::move(poison));
}

void Case::restore_with(std::function<void(Stream&)> restore) {
  state_->restorers_.push_back(std::move(restore));
}

void Case::counter(std::string name, Value value) {
  detail::set(state_->notes_.counters, std::move(name), std::move(value));
}

void Case::remark(std::string text) { state_->notes_.remark = std::move(text); }

double Case::time(const std::function<void(Stream&)>& call) const {
  call(stream());
  stream().synchronize();
  double least = std::numeric_limits<double>::infinity();
  for (int sample = 0; sample < 3; ++sample) {
    detail::Timing timing = state_->timer_.time(stream(), call, detail::Hold::yes);
    if (timing.hold_expired) {
      timing = state_->timer_.time(stream(), call, detail::Hold::no);
    }
    least = std::min(least, timing.device_seconds);
  }
  return least;
}

detail::Bytes Case::allocate(std::size_t count, std::size_t element_size) {
  try {
    return state_->memory_.emplace_back(detail::allocate(stream().device(), count, element_size))
        .bytes;
  } catch (const OutOfMemory& refusal) {
    std::size_t held = 0;
    for (const detail::Allocation& allocation : state_->memory_) {
      held += allocation.bytes.size;
    }
    if (held == 0) {
      throw;
    }
    throw OutOfMemory(fmt::format("{} beside the case's other {}", refusal.what(),
                                  detail::format_bytes(static_cast<double>(held))));
  }
}

void Case::generate(const detail::Bytes& bytes, std::size_t element_size,
                    const std::function<void(void*, std::size_t, std::size_t)>& fill) const {
  detail::visit_on_host(stream(), bytes, element_size, detail::Access::write, fill);
}

}  // namespace peakline

#include "runtime/timeline.hpp"

#include <peakline/error.hpp>

namespace peakline::detail {

bool Timeline::mark(Moment moment) {
  if (marked_ < moment && !is_closed_) {
    const Moment latest = latest_;
    if (std::unique_ptr<Marker> marker = stream_->mark()) {
      marker_ = std::move(marker);
      marked_ = latest;
    }
  }
  return marked_ >= moment;
}

void Timeline::close() {
  const std::scoped_lock lock(mutex_);
  try {
    static_cast<void>(passed_ == latest_ || mark(latest_));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): its last moments then never pass
  }
  is_closed_ = true;
}

bool Timeline::has_passed(Moment moment) {
  const std::scoped_lock lock(mutex_);
  if (passed_ < moment && mark(moment) && marker_->has_passed()) {
    passed_ = marked_;
  }
  return passed_ >= moment;
}

bool Timeline::hold_until(Moment moment, StreamImpl& other) {
  const std::scoped_lock lock(mutex_);
  if (passed_ >= moment) {
    return true;
  }
  if (!mark(moment)) {
    return false;
  }
  marker_->hold(other);
  return true;
}

void Timeline::wait_for(Moment moment) {
  const std::scoped_lock lock(mutex_);
  if (passed_ < moment && mark(moment)) {
    marker_->wait();
  }
}

}  // namespace peakline::detail

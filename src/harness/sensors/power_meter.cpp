#include "harness/sensors/power_meter.hpp"

#include <cmath>

namespace peakline::detail {

void PowerMeter::add(double seconds, std::optional<double> joules) {
  has_failed_ = has_failed_ || !joules;
  if (joules && latest_joules_ && *joules != *latest_joules_) {
    last_step_ = {.seconds = seconds, .joules = *joules};
    first_step_ = ++steps_ == 1 ? last_step_ : first_step_;
  }
  latest_joules_ = joules;
}

double PowerMeter::seconds() const {
  if (steps_ < 2) {
    return 0;
  }
  // An H100's counter ticks every 100.0 ms, and a step is seen up to 20 ms late. So the ticks are
  // the better clock, wherever the two agree.
  const double seen = last_step_.seconds - first_step_.seconds;
  const double ticked = tick_seconds_ * static_cast<double>(steps_ - 1);
  return std::abs(seen - ticked) < 0.3 * tick_seconds_ ? ticked : seen;
}

std::optional<double> PowerMeter::watts() const {
  if (has_failed_ || seconds() <= 0) {
    return std::nullopt;
  }
  return (last_step_.joules - first_step_.joules) / seconds();
}

}  // namespace peakline::detail

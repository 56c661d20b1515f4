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

double PowerMeter::seen_seconds() const { return last_step_.seconds - first_step_.seconds; }

// An H100's counter ticks every 100.0 ms, and a step is seen up to 20 ms late, or far later if the
// host stalls. So the ticks are the better clock, wherever the two agree.
std::optional<double> PowerMeter::ticked_seconds() const {
  const double ticked = tick_seconds_ * (static_cast<double>(steps_) - 1);
  return std::abs(seen_seconds() - ticked) < 0.3 * tick_seconds_ ? std::optional(ticked)
                                                                 : std::nullopt;
}

double PowerMeter::seconds() const { return ticked_seconds().value_or(seen_seconds()); }

bool PowerMeter::is_well_timed() const {
  return ticked_seconds() || seen_seconds() > 6 * tick_seconds_;
}

std::optional<double> PowerMeter::watts() const {
  if (has_failed_ || seconds() <= 0) {
    return std::nullopt;
  }
  return (last_step_.joules - first_step_.joules) / seconds();
}

}  // namespace peakline::detail

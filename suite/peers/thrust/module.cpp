#include "peers/thrust/module.hpp"

void peakline_register(peakline::Registry& registry) {
  peakline::suite::register_thrust_sums(registry);
  peakline::suite::register_thrust_selections(registry);
}

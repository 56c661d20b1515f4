#include "suite.hpp"

// The peaks come first: the others are stated as shares of them.
void peakline_register(peakline::Registry& registry) {
  peakline::suite::register_fma(registry);
  peakline::suite::register_bandwidth(registry);
  peakline::suite::register_launch(registry);
  peakline::suite::register_reduce(registry);
  peakline::suite::register_scan(registry);
}

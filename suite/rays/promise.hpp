#pragma once

#include <peakline/scene.hpp>

namespace peakline::suite {

/// What an implementation's answers are held to. Each timed call leaves its own in the problem.
struct Promise {
  Precision precision = Precision::f64;
  bool is_watertight = true;  ///< if not, its lost rays are counted but are not wrong
};

}  // namespace peakline::suite

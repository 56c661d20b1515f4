#pragma once

#include <cmath>

#include "results/record.hpp"

namespace peakline::test {

/// A numeric counter, or NaN, which fails every comparison, if there is none.
inline double counter(const detail::Result& result, const char* name) {
  const Value* value = detail::find(result.counters, name);
  return value == nullptr ? std::nan("") : std::stod(detail::to_text(*value));
}

/// A checked scan of 2^28 elements.
inline detail::Result scan_result(const std::string& implementation, Role role, double seconds) {
  detail::Result result;
  result.benchmark = "scan";
  result.device = "cuda:0";
  result.axes = {{"type", "i32"}, {"elements", 1 << 28}};
  result.implementation = implementation;
  result.implementation_version = "1.0";
  result.role = role;
  result.mode = "cold";
  result.stopped = "converged";
  result.verified = true;
  result.seconds = {.median = seconds,
                    .mean = seconds,
                    .ci_low = 0.99 * seconds,
                    .ci_high = 1.01 * seconds,
                    .wall_median = 2 * seconds,
                    .samples = {seconds, 3 * seconds},
                    .throttled = {1}};
  result.rate = {.value = 0x1p28 / seconds, .unit = "items/s"};
  result.limit = {.fraction = 0.96, .of = "peak.copy", .peak = {.value = 3e12, .unit = "B/s"}};
  return result;
}

inline detail::Run sample_run() {
  detail::Run run;
  run.system = {{"cpu", "A CPU"}};
  run.devices.push_back({.id = "cuda:0",
                         .name = "A GPU",
                         .kind = "gpu",
                         .facts = {{"compute_units", 132}},
                         .annotations = {},
                         .error = {}});
  run.results = {scan_result("peakline", Role::own, 725e-6),
                 scan_result("thrust", Role::peer, 900e-6), scan_result("cub", Role::peer, 870e-6)};
  return run;
}

}  // namespace peakline::test

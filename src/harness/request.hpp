#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <peakline/benchmark/axis.hpp>
#include <string>
#include <vector>

namespace peakline::detail {

/// Which cases, as the user typed it.
struct Selection {
  std::vector<std::string> patterns;
  std::vector<std::string> axes;
  std::vector<std::string> implementations;
  Effort effort = Effort::normal;
};

enum class Mode : std::uint8_t { cold, warm };

/// The cases whose energy is measured: the largest of each benchmark, unless the effort is quick.
enum class Energy : std::uint8_t { by_effort, none, largest, all };

/// How each case is measured. Zero leaves a number to the effort.
struct Method {
  Mode mode = Mode::cold;
  std::size_t samples = 0;
  double max_seconds = 0;
  Energy energy = Energy::by_effort;
};

/// Where a worker takes up after another one died.
struct Resumption {
  std::size_t first_case = 0;
  std::map<std::string, std::string> failures;  ///< the first case's dead implementations, and why
  bool with_limits = true;
};

/// How long a device is kept under load; not at all by default.
struct Soak {
  double seconds = 0;
  double start = 0;  ///< on the steady clock

  [[nodiscard]] static Soak from_now(double seconds);
  [[nodiscard]] double seconds_left() const;
};

/// One device's share of a run.
struct Request {
  std::string device;
  std::vector<std::string> modules;
  Selection selection;
  Method method;
  Soak soak{};                  // NOLINT(readability-redundant-member-init): lets callers omit it
  bool waits_at_gates = false;  ///< to keep in step with other ranks
  Resumption resumption;
  bool tunes = false;  ///< it searches the cases' shapes instead
};

}  // namespace peakline::detail

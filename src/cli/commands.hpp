#pragma once

// Each command returns its exit status, or throws Error for status 2.

#include <cstddef>
#include <string>
#include <vector>

#include "cli/console.hpp"
#include "harness/request.hpp"
#include "results/cluster/judge.hpp"

namespace peakline::detail {

inline constexpr int exit_fine = 0;
inline constexpr int exit_finding = 1;
inline constexpr int exit_bad_usage = 2;

inline constexpr double default_timeout = 120;

struct DevicesOptions {
  std::string json;
};

struct ListOptions {
  std::vector<std::string> patterns;
  std::vector<std::string> modules;
  std::string json;
};

struct TraceOptions {
  std::string model;
  std::string rays;
  std::string device = "cpu";
  std::string output = "-";
};

struct RenderOptions {
  std::string model;
  std::string output;
  std::string device = "cpu";
  std::string size = "1200x800";
  std::string view = "55,24";
  std::string cut = "quarter";
  std::string highlight;
  std::string origin;
  std::string rays = "150";
};

struct RunOptions {
  Selection selection;
  Method method;
  std::vector<std::string> devices;
  std::vector<std::string> modules;
  std::size_t repeats = 1;
  double timeout = default_timeout;
  bool in_process = false;
  double duration = 0;
  std::string expect;
  double tolerance = default_tolerance;
  std::string cluster = "auto";
  std::string spool = "peakline-spool";
  std::string label;
  std::string json;
  std::string csv;
  std::string markdown;
  std::string store;
  bool no_store = false;
};

struct TuneOptions {
  RunOptions run;  ///< those that choose and time cases
  bool no_save = false;
};

[[nodiscard]] int devices_command(const DevicesOptions& options, Console& console);
[[nodiscard]] int list_command(const ListOptions& options, Console& console);
[[nodiscard]] int trace_command(const TraceOptions& options, Console& console);
[[nodiscard]] int render_command(const RenderOptions& options, Console& console);
[[nodiscard]] int run_command(const RunOptions& options, Console& console);
[[nodiscard]] int tune_command(const TuneOptions& options, Console& console);

}  // namespace peakline::detail

#pragma once

// The commands that read and change the store. Each returns its exit status.

#include <cstddef>
#include <string>
#include <vector>

#include "cli/console.hpp"
#include "results/changes.hpp"
#include "results/store/store.hpp"

namespace peakline::detail {

struct RunsOptions {
  std::string store;
  std::size_t last = 0;  ///< 0 if it is not given
  bool lists_references = false;
  std::string json;
};

struct LabelOptions {
  std::string store;
  std::string run;
  std::string label;
};

struct AnnotateOptions {
  std::string store;
  std::string run;
  std::string device;
  std::vector<std::string> annotations;
};

struct DeleteOptions {
  std::string store;
  std::vector<std::string> runs;
};

/// What `compare` and `history` share.
struct TrackingOptions {
  std::string store;
  std::vector<std::string> devices;
  std::vector<std::string> implementations;
  std::vector<std::string> axes;
  double threshold = default_threshold;
  std::string json;
  std::string markdown;
};

struct CompareOptions : TrackingOptions {
  std::vector<std::string> runs;
  bool is_strict = false;
};

struct HistoryOptions : TrackingOptions {
  std::vector<std::string> patterns;
  std::size_t last = default_history_length;
};

[[nodiscard]] int runs_command(const RunsOptions& options, Console& console);
[[nodiscard]] int label_command(const LabelOptions& options, Console& console);
[[nodiscard]] int annotate_command(const AnnotateOptions& options, Console& console);
[[nodiscard]] int delete_command(const DeleteOptions& options, Console& console);
[[nodiscard]] int compare_command(const CompareOptions& options, Console& console);
[[nodiscard]] int history_command(const HistoryOptions& options, Console& console);

}  // namespace peakline::detail

#pragma once

// The commands that bring results in and take them out. Each returns its exit status.

#include <string>
#include <vector>

#include "cli/console.hpp"
#include "results/record.hpp"

namespace peakline::detail {

struct ImportOptions {
  std::string store;
  std::vector<std::string> files;
  std::string date;
  std::string label;
  std::vector<std::string> renamings;
};

struct ExportOptions {
  std::string store;
  std::vector<std::string> runs;
  std::string format;
  std::string output = "-";
  bool is_anonymous = false;
};

[[nodiscard]] int import_command(const ImportOptions& options, Console& console);
[[nodiscard]] int export_command(const ExportOptions& options, Console& console);

/// Our own runs as `run --md` writes them, and an imported one as a table of its results.
[[nodiscard]] std::string export_markdown(const std::vector<Run>& runs);

}  // namespace peakline::detail

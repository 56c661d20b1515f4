#pragma once

#include <string>
#include <vector>

#include "cli/console.hpp"

namespace peakline::detail {

struct ReportOptions {
  std::vector<std::string> runs;
  std::string output = "report.html";
  std::string baseline;
  std::string store;
};

[[nodiscard]] int report_command(const ReportOptions& options, Console& console);

}  // namespace peakline::detail

#pragma once

#include <string>
#include <vector>

#include "results/record.hpp"

namespace peakline::detail {

/// Findings with one kind and one piece of advice, short enough to read however many they are.
struct FindingGroup {
  std::vector<std::string> lines;  ///< the first few, and then the devices of the rest
  std::string headline;            ///< "Slow (49): node[0401-0412]", if there is such a rest
  std::string advice;
  bool fails = false;
  bool is_good = false;
};

/// Those that fail the run come first.
[[nodiscard]] std::vector<FindingGroup> group_findings(const std::vector<Finding>& findings);

/// "node[01-03,07], login1", as Slurm writes it. A long list is cut short, with a count.
[[nodiscard]] std::string host_list(const std::vector<std::string>& hosts);

}  // namespace peakline::detail

#pragma once

// The report on any runs, as a document for document/writers.hpp. docs/reports.md describes it.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "report/document/document.hpp"
#include "results/record.hpp"

namespace peakline::detail::report {

struct Baseline {
  enum class Kind : std::uint8_t { implementation, device, run };

  Kind kind = Kind::run;
  std::string name;
  std::vector<std::string> run_ids;  ///< for Kind::run
};

/// An implementation, else a device's id or name, else a run's label; in any letter case.
[[nodiscard]] std::optional<Baseline> find_baseline(const std::vector<Run>& runs,
                                                    std::string_view name);

/// Every name that `find_baseline` knows, once each.
[[nodiscard]] std::vector<std::string> baseline_names(const std::vector<Run>& runs);

struct Request {
  std::optional<Baseline> baseline;

  /// For a result with a `model` axis: a Picture, or a Paragraph that says why there is none.
  std::function<Block(const Result&)> picture_of;
};

/// Every result's device is among its run's.
[[nodiscard]] Document make_report(const std::vector<Run>& runs, const Request& request);

}  // namespace peakline::detail::report

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <peakline/error.hpp>

#include "cli/case_filter.hpp"
#include "cli/commands.hpp"
#include "cli/output_file.hpp"
#include "cli/outputs.hpp"
#include "report/tracking/tracking.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

constexpr std::size_t runs_for_drift = 30;

/// Two files can be compared without the store, so one that fails is only mentioned.
HistorySource history_before(const ResolvedRun& candidate, const Store& store, Console& console) {
  return [&, has_failed = false](std::span<const CaseKey> cases) mutable {
    std::vector<std::vector<HistoryPoint>> histories;
    try {
      if (!has_failed) {
        const auto number =
            candidate.number != 0 ? candidate.number : store.find(candidate.run.id).value_or(0);
        histories = store.points(cases, runs_for_drift);
        for (std::vector<HistoryPoint>& points : histories) {
          std::erase_if(points, [&](const HistoryPoint& point) { return point.run == number; });
        }
      }
    } catch (const Error& failure) {
      has_failed = true;
      console.notice(fmt::format("no history is used: {}", failure.what()));
    }
    return histories;
  };
}

std::string contents_in_brief(const ResolvedRun& side) {
  if (side.run.results.empty()) {
    return side.name + " has no chosen result";
  }
  std::vector<std::string> ids;
  ids.reserve(side.run.devices.size());
  for (const DeviceRecord& device : side.run.devices) {
    ids.push_back(device.id);
  }
  const CaseKey first = case_key(side.run.results.front(), {});
  return fmt::format("{} has {} on {}, such as {} {}", side.name,
                     counted(side.run.results.size(), "result"), fmt::join(ids, ", "),
                     first.benchmark, case_with_mode(first));
}

}  // namespace

int compare_command(const CompareOptions& options, Console& console) {
  const Store store(options.store);
  ComparedRuns compared{.runs = {},
                        .comparisons = {},
                        .threshold = options.threshold,
                        .is_strict = options.is_strict};
  Outputs outputs(console, store.path());
  outputs.add(options.json, [&] { return comparison_json(compared); });
  outputs.add(options.markdown, [&] { return comparison_markdown(compared); });

  const CaseFilter filter(options);
  for (const std::string& name : options.runs) {
    require_distinct(options.json, name);
    require_distinct(options.markdown, name);
    for (ResolvedRun& resolved : resolve_runs(store, name)) {
      filter.narrow(compared.runs.emplace_back(std::move(resolved)).run);
    }
  }
  if (compared.runs.size() < 2) {
    throw InvalidArgument(
        "name a baseline and another run, such as `peakline compare last~1 last`");
  }

  const ResolvedRun& baseline = compared.runs.front();
  for (const ResolvedRun& candidate : std::span(compared.runs).subspan(1)) {
    compared.comparisons.push_back(compare_runs(baseline.run, candidate.run, options.threshold,
                                                history_before(candidate, store, console)));
    if (!compared.comparisons.back().has_common_case()) {
      throw InvalidArgument(fmt::format(
          "no common case has a figure: {}; {}. To compare two devices, name both with -d",
          contents_in_brief(baseline), contents_in_brief(candidate)));
    }
  }
  console.print(comparison_text(compared, console.colour()));
  outputs.write();
  const bool fails = std::ranges::any_of(compared.comparisons, [&](const Comparison& comparison) {
    return comparison.fails(options.is_strict);
  });
  return fails ? exit_finding : exit_fine;
}

}  // namespace peakline::detail

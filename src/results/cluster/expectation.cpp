#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "results/cluster/judge.hpp"
#include "results/cluster/spread.hpp"
#include "results/history.hpp"
#include "results/hosts.hpp"

namespace peakline::detail {
namespace {

using Expected = std::map<SpreadKey, const Result*>;

std::map<std::string, Expected> expected_by_model(const Run& reference) {
  std::map<std::string, Expected> by_model;
  for (const DeviceModel& model : spreads_by_model(reference, ThreadCounts::together)) {
    for (const Spread& spread : model.spreads) {
      if (!spread.measured.empty()) {
        by_model[model.name][spread_key(*spread.first)] = &spread.median();
      }
    }
  }
  return by_model;
}

struct Standing {
  std::size_t compared = 0;
  std::size_t short_of_it = 0;
  std::size_t left_to_hosts = 0;
  double least_share = 0;  ///< 0 for a result with no figure
  const Result* worst = nullptr;
};

/// Takes out the results that depend on the host, unless we ran nothing else. Gives how many of
/// them were ours.
std::size_t leave_to_hosts(const DeviceRecord& device, std::vector<Result*>& results) {
  const auto is_the_hosts = [&](const Result* result) { return depends_on_host(device, *result); };
  std::vector<Result*> ours = results;
  std::erase_if(ours, [](const Result* result) { return result->role == Role::peer; });
  const std::size_t count = std::erase_if(ours, is_the_hosts);
  if (ours.empty()) {
    return 0;
  }
  std::erase_if(results, is_the_hosts);
  return count;
}

/// Peers decide nothing, unless the device ran nothing else.
Standing stand_against(const Expected& expected, const std::vector<Result*>& results,
                       double tolerance) {
  const auto is_peer = [](const Result* result) { return result->role == Role::peer; };
  const bool only_peers = std::ranges::all_of(results, is_peer);
  Standing standing;
  for (Result* result : results) {
    const auto match = expected.find(spread_key(*result));
    if (match == expected.end() || (is_peer(result) && !only_peers)) {
      continue;
    }
    const double share = speed_against(*result, *match->second);
    if (share > 0) {
      set(result->counters, "share_of_expected", share);
    }
    if (++standing.compared == 1 || share < standing.least_share) {
      standing.least_share = share;
      standing.worst = result;
    }
    standing.short_of_it += share < 1 - tolerance ? 1 : 0;
  }
  return standing;
}

Finding verdict_on(const DeviceRecord& device, const Standing& standing, const std::string& name,
                   double tolerance) {
  Finding verdict{.kind = "under_expected", .device = device.id, .text = {}, .advice = {}};
  verdict.fails = true;
  if (!device.error.empty()) {
    verdict.text = fmt::format("fails against {}: {}", name, device.error);
    return verdict;
  }
  if (standing.worst == nullptr) {
    verdict.text = fmt::format("fails against {}, which has none of its cases on the model {}",
                               name, device_model(device));
    return verdict;
  }
  const Result& worst = *standing.worst;
  const std::string lowest =
      worst.status == Status::ok
          ? fmt::format("the lowest is {}, at {:.1f}%", result_title(worst),
                        100 * standing.least_share)
          : fmt::format("{} is {}", result_title(worst), name_of(worst.status));
  verdict.fails = standing.short_of_it != 0;
  verdict.kind = verdict.fails ? verdict.kind : passed_finding;
  verdict.text = fmt::format(
      "{} against {} in {} of {} cases; {}", verdict.fails ? "fails" : "passes", name,
      verdict.fails ? standing.short_of_it : standing.compared, standing.compared, lowest);
  verdict.advice = fmt::format("A case passes at {:.4g}% of the reference's speed or more.",
                               100 * (1 - tolerance));
  if (standing.left_to_hosts != 0) {
    verdict.advice += fmt::format(
        " Cases that depend on the host are not judged ({}), since the hosts are not alike.",
        standing.left_to_hosts);
  }
  return verdict;
}

}  // namespace

void judge_against(const Run& reference, const std::string& reference_name, double tolerance,
                   Run& run) {
  std::map<std::string, Expected> expected = expected_by_model(reference);
  std::map<std::string_view, std::vector<Result*>> results;
  for (Result& result : run.results) {
    results[result.device].push_back(&result);
  }
  std::multimap<double, Finding> worst_first;
  for (const DeviceRecord& device : run.devices) {
    const std::size_t left_to_hosts =
        have_unlike_hosts(reference, run) ? leave_to_hosts(device, results[device.id]) : 0;
    Standing standing =
        stand_against(expected[device_model(device)], results[device.id], tolerance);
    standing.left_to_hosts = left_to_hosts;
    worst_first.emplace(standing.least_share,
                        verdict_on(device, standing, reference_name, tolerance));
  }
  for (Finding& finding : run.findings) {
    finding.fails = finding.fails || finding.kind == missing_gpus_finding;
  }
  for (auto& [share, verdict] : worst_first) {
    run.findings.push_back(std::move(verdict));
  }
}

}  // namespace peakline::detail

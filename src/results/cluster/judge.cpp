#include "results/cluster/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>

#include "results/cluster/soak.hpp"
#include "results/cluster/spread.hpp"
#include "results/findings.hpp"
#include "results/statistics.hpp"

namespace peakline::detail {
namespace {

/// Among thousands of devices a noisy case has a tail, and that names no fault.
double share_beyond_scatter(const Spread& spread) {
  constexpr std::size_t fewest_for_scatter = 8;
  constexpr double deviations = 5;
  constexpr double deviation_of_median_distance = 1.4826;
  if (spread.measured.size() < fewest_for_scatter) {
    return 1;
  }
  std::vector<double> distances;
  distances.reserve(spread.measured.size());
  for (const Result* result : spread.measured) {
    distances.push_back(std::abs(std::log(speed_against(*result, spread.median()))));
  }
  return std::exp(-deviations * deviation_of_median_distance * median(distances));
}

/// The most that the two confidence intervals could add to the one's share of the other's speed.
double benefit_of_doubt(const Result& result, const Result& middle) {
  if (!result.seconds || !middle.seconds || result.seconds->ci_low <= 0) {
    return 1;
  }
  return result.seconds->median / result.seconds->ci_low * middle.seconds->ci_high /
         middle.seconds->median;
}

struct Slowness {
  std::size_t cases = 0;
  double least_share = 1;
  const Result* worst = nullptr;
};

void name_slow_devices(Run& run, double tolerance) {
  std::map<std::string_view, Slowness> by_device;
  std::map<std::string_view, std::size_t> compared;
  for (const DeviceModel& model : spreads_by_model(run)) {
    for (const Spread& spread : model.spreads) {
      if (spread.first->role == Role::peer || spread.measured.size() < 2) {
        continue;
      }
      const double bound = std::min(1 - tolerance, share_beyond_scatter(spread));
      for (const Result* result : spread.measured) {
        ++compared[result->device];
        const double share = speed_against(*result, spread.median());
        if (share * benefit_of_doubt(*result, spread.median()) < bound) {
          run.results[static_cast<std::size_t>(result - run.results.data())].flags.emplace_back(
              flag::slow);
          Slowness& slowness = by_device[result->device];
          ++slowness.cases;
          slowness.worst = share < slowness.least_share ? result : slowness.worst;
          slowness.least_share = std::min(share, slowness.least_share);
        }
      }
    }
  }
  std::multimap<double, Finding> worst_first;
  for (const auto& [device, slowness] : by_device) {
    worst_first.emplace(
        slowness.least_share,
        Finding{.kind = "slow",
                .device = std::string(device),
                .text = fmt::format("slow in {} of {} cases, down to {:.0f}% of the median in {}",
                                    slowness.cases, compared[device], 100 * slowness.least_share,
                                    result_title(*slowness.worst)),
                .advice = "Each is compared with the median device of its model in this run."});
  }
  for (auto& [share, finding] : worst_first) {
    run.findings.push_back(std::move(finding));
  }
}

void name_faulty_devices(Run& run) {
  ResultsByDevice results = results_by_device(run);
  const auto add = [&](std::string_view kind, const DeviceRecord& device, std::string text) {
    run.findings.push_back({.kind = std::string(kind),
                            .device = device.id,
                            .text = std::move(text),
                            .advice = {},
                            .fails = true});
  };
  for (const DeviceRecord& device : run.devices) {
    for (const Status status : {Status::wrong, Status::failed}) {
      std::vector<const Result*> faults = results[device.id];
      std::erase_if(faults, [&](const Result* result) {
        return result->status != status || !is_finding(*result);
      });
      if (!faults.empty()) {
        add(name_of(status), device,
            fmt::format("{} in {}{}: {}", name_of(status), result_title(*faults[0]),
                        faults.size() == 1 ? "" : fmt::format(" and {} more", faults.size() - 1),
                        faults[0]->reason));
      }
    }
    if (!device.error.empty() && device.error != lost_with_its_rank) {
      add("given_up", device, "given up: " + device.error);
    }
  }
}

}  // namespace

void judge_run(Run& run, double tolerance) {
  if (!run.nodes.empty()) {
    name_faulty_devices(run);
    name_nodes_short_of_gpus(run);
    name_slow_devices(run, tolerance);
  }
  std::ranges::move(find_drift(run, tolerance), std::back_inserter(run.findings));
  std::ranges::move(examine_devices(run), std::back_inserter(run.findings));
}

}  // namespace peakline::detail

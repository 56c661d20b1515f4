#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "results/cluster/judge.hpp"
#include "results/findings.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

using GpusByHost = std::map<std::string, std::size_t>;

/// The one node of a run without ranks has an empty name. A node that lost a rank is left out.
GpusByHost count_gpus(const Run& run, const std::function<bool(const DeviceRecord&)>& counts) {
  GpusByHost gpus;
  for (const Fields& node : run.nodes) {
    if (const Value* host = find(node, "host")) {
      gpus[to_text(*host)] = 0;
    }
  }
  for (const DeviceRecord& device : run.devices) {
    gpus[std::string(host_of_device(device.id))] += device.kind == "gpu" && counts(device) ? 1 : 0;
  }
  for (const Finding& finding : run.findings) {
    if (finding.kind == lost_rank_finding) {
      gpus.erase(finding.device);
    }
  }
  return gpus;
}

std::size_t median_count(const GpusByHost& gpus) {
  std::vector<std::size_t> counts;
  for (const auto& [host, count] : gpus) {
    counts.push_back(count);
  }
  std::ranges::sort(counts);
  return counts.empty() ? 0 : counts[counts.size() / 2];
}

Finding shortage_on(const std::string& host, std::string text) {
  return {.kind = missing_gpus_finding,
          .device = host,
          .text = std::move(text),
          .advice = "`peakline devices` on that node says why a back end has none."};
}

std::set<std::string> devices_with_benchmarks_of(const Run& run, const Run& reference) {
  std::set<std::pair<std::string_view, std::string_view>> measured;
  for (const Result& result : run.results) {
    measured.emplace(result.benchmark, result.implementation);
  }
  std::set<std::string> devices;
  for (const Result& result : reference.results) {
    if (measured.contains({result.benchmark, result.implementation})) {
      devices.insert(result.device);
    }
  }
  return devices;
}

}  // namespace

void name_nodes_short_of_gpus(Run& run) {
  const GpusByHost gpus = count_gpus(run, [](const DeviceRecord&) { return true; });
  const std::size_t usual = median_count(gpus);
  for (const auto& [host, count] : gpus) {
    if (count < usual) {
      run.findings.push_back(shortage_on(
          host, fmt::format("{} GPU devices, where the median node has {}", count, usual)));
    }
  }
}

void fail_nodes_short_of_gpus(const Run& reference, const std::string& reference_name,
                              std::string_view back_end, Run& run) {
  const auto is_of_back_end = [&](const DeviceRecord& device) {
    return split(split(device.id, '/').back(), ':').front() == back_end;
  };
  const std::set<std::string> comparable = devices_with_benchmarks_of(run, reference);
  const std::size_t expected = median_count(count_gpus(reference, [&](const DeviceRecord& device) {
    return is_of_back_end(device) && comparable.contains(device.id);
  }));
  for (const auto& [host, count] : count_gpus(run, is_of_back_end)) {
    if (count < expected) {
      const std::string text =
          fmt::format("{} has {} of the {} {} GPU{} in {}", host.empty() ? "this node" : "it",
                      count, expected, back_end, expected == 1 ? "" : "s", reference_name);
      run.findings.emplace_back(shortage_on(host, text)).fails = true;
    }
  }
}

}  // namespace peakline::detail

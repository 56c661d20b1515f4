#include "cluster/gathering.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "results/cluster/judge.hpp"

namespace peakline::detail {
namespace {

/// What every node has, and the number of nodes and ranks.
Fields shared_system(const std::vector<Fields>& nodes, std::size_t ranks) {
  Fields shared = nodes.empty() ? Fields() : nodes.front();
  std::erase_if(shared, [&](const auto& fact) {
    return std::ranges::any_of(
        nodes, [&](const Fields& node) { return std::ranges::count(node, fact) == 0; });
  });
  set(shared, "nodes", static_cast<std::int64_t>(nodes.size()));
  set(shared, "ranks", static_cast<std::int64_t>(ranks));
  return shared;
}

/// The store then knows a run that it has, and takes one that was merged from more spools.
std::string id_by_content(const Run& run, std::size_t ranks_heard) {
  constexpr std::size_t marked_digits = 12;
  return fmt::format("{}{:05x}{:07x}",
                     run.id.substr(0, std::max(run.id.size(), marked_digits) - marked_digits),
                     ranks_heard, run.results.size());
}

Finding lost_rank(std::string host, std::string text) {
  return {.kind = lost_rank_finding,
          .device = std::move(host),
          .text = std::move(text),
          .advice = "What a lost rank had reported is kept.",
          .fails = true};
}

}  // namespace

std::size_t Gathering::hear(const JsonView& report) {
  const std::size_t number = report["rank"].required().count();
  if (number >= count_) {
    report["rank"].refuse(fmt::format("is not one of the job's {} ranks", count_));
  }
  RankRecord& rank = ranks_[number];
  if (report["run"].exists()) {
    rank.heading = report["run"].json().get<Run>();
  }
  if (report["device"].exists()) {
    const auto device = report["device"].json().get<DeviceRecord>();
    std::vector<DeviceRecord>& devices = rank.heading.devices;
    const auto known = std::ranges::find(devices, device.id, &DeviceRecord::id);
    (known == devices.end() ? devices.emplace_back() : *known) = device;
    for (const JsonView& item : report["results"].items()) {
      auto result = item.json().get<Result>();
      result.device = device.id;
      rank.results.add(std::move(result));
    }
  }
  if (report["activity"].exists()) {
    rank.activity = report["activity"].text();
  }
  if (report["end"].exists() && !rank.end) {
    rank.end = report["end"].text();
  }
  return number;
}

std::string Gathering::host_of(std::size_t rank) const {
  const auto found = ranks_.find(rank);
  const Value* host = found == ranks_.end() ? nullptr : find(found->second.heading.system, "host");
  return host != nullptr ? to_text(*host) : "";
}

/// A launcher stops every rank when one dies, so a signal is a fault only if others were spared.
std::optional<std::string> Gathering::fault_of(const RankRecord& rank, bool any_finished) {
  const std::string during = rank.activity.empty() ? "" : " during " + rank.activity;
  if (!rank.end) {
    return "died or hung" + during;
  }
  if (*rank.end == rank_interrupted) {
    return any_finished ? std::optional("was stopped by a signal" + during) : std::nullopt;
  }
  return *rank.end == rank_finished ? std::nullopt : std::optional("failed: " + *rank.end);
}

Run Gathering::run() const {
  Run run = ranks_.empty() ? Run() : ranks_.begin()->second.heading;
  run.devices.clear();
  const auto is_finished = [](const auto& entry) { return entry.second.end == rank_finished; };
  const bool any_finished = std::ranges::any_of(ranks_, [&](const auto& entry) {
    return is_finished(entry) && !entry.second.heading.devices.empty();
  });
  std::set<std::string> hosts;
  for (const auto& [number, rank] : ranks_) {
    if (hosts.insert(host_of(number)).second) {
      run.nodes.push_back(rank.heading.system);
    }
    const std::optional<std::string> fault = fault_of(rank, any_finished);
    if (fault) {
      run.findings.push_back(lost_rank(host_of(number), fmt::format("rank {} {}", number, *fault)));
    }
    run.interrupted = run.interrupted || (rank.end == rank_interrupted && !fault);
    for (DeviceRecord device : rank.heading.devices) {
      device.error = fault && device.error.empty() ? lost_with_its_rank : device.error;
      run.devices.push_back(std::move(device));
    }
    run.results.insert(run.results.end(), rank.results.merged().begin(),
                       rank.results.merged().end());
  }
  for (std::size_t number = 0; number < count_; ++number) {
    if (!ranks_.contains(number)) {
      run.findings.push_back(lost_rank("", fmt::format("rank {} was never heard from", number)));
    }
  }
  run.system = shared_system(run.nodes, count_);
  run.id = id_by_content(run, ranks_.size());
  return run;
}

}  // namespace peakline::detail

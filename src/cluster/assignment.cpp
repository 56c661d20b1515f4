#include "cluster/assignment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "support/text.hpp"

namespace peakline::detail {
namespace {

using Assignments = std::vector<std::vector<Assignment>>;

/// Numbers differ between ranks that see different GPUs, and between back ends; UUIDs do not.
std::string hardware_of(const DeviceRecord& device) {
  if (device.kind == "cpu") {
    return device.kind;
  }
  const Value* uuid = find(device.facts, "uuid");
  return uuid != nullptr ? to_text(*uuid) : device.id;
}

/// With more sharers than CPUs, some get the same one.
std::vector<unsigned> equal_share(std::span<const unsigned> cpus, std::size_t place,
                                  std::size_t sharers) {
  const std::size_t each = std::max<std::size_t>(1, cpus.size() / sharers);
  const auto share = cpus.subspan(place * each % cpus.size(), each);
  return {share.begin(), share.end()};
}

/// Empty if the rank has its CPUs to itself.
std::vector<unsigned> share_of_cpus(const std::vector<Offer>& offers,
                                    const std::vector<std::size_t>& neighbours, std::size_t rank) {
  const std::vector<unsigned>& cpus = offers[rank].cpus;
  std::vector<std::size_t> sharers = neighbours;
  std::erase_if(sharers, [&](std::size_t other) { return offers[other].cpus != cpus; });
  if (sharers.size() == 1 || cpus.empty()) {
    return {};
  }
  const auto place = static_cast<std::size_t>(std::ranges::find(sharers, rank) - sharers.begin());
  return equal_share(cpus, place, sharers.size());
}

std::map<std::string, std::size_t> owners_of_gpus(const std::vector<Offer>& offers,
                                                  const std::vector<std::size_t>& ranks) {
  std::vector<std::string> gpus;
  std::map<std::string, std::set<std::size_t>> seen_by;
  for (const std::size_t rank : ranks) {
    for (const DeviceRecord& device : offers[rank].devices) {
      const std::string gpu = hardware_of(device);
      if (device.kind != "cpu") {
        gpus.insert(gpus.end(), seen_by.contains(gpu) ? 0 : 1, gpu);
        seen_by[gpu].insert(rank);
      }
    }
  }
  std::map<std::string, std::size_t> owners;
  std::map<std::size_t, std::size_t> owned;
  for (const std::string& gpu : gpus) {
    owners[gpu] = std::ranges::min(seen_by[gpu], {}, [&](std::size_t rank) { return owned[rank]; });
    ++owned[owners[gpu]];
  }
  return owners;
}

void assign_node(const std::vector<Offer>& offers, const std::vector<std::size_t>& ranks,
                 Assignments& assignments) {
  const std::map<std::string, std::size_t> owners = owners_of_gpus(offers, ranks);
  std::map<std::string, std::size_t> uses_of_id;
  for (const std::size_t rank : ranks) {
    for (const DeviceRecord& device : offers[rank].devices) {
      const bool is_cpu = device.kind == "cpu";
      if (is_cpu || owners.at(hardware_of(device)) == rank) {
        ++uses_of_id[device.id];
        Assignment& assignment = assignments[rank].emplace_back();
        assignment.device = device;
        assignment.cpus = is_cpu ? share_of_cpus(offers, ranks, rank) : std::vector<unsigned>();
      }
    }
  }
  for (const std::size_t rank : ranks) {
    for (Assignment& assignment : assignments[rank]) {
      const std::string& id = assignment.device.id;
      assignment.id = fmt::format("{}/{}{}", offers[rank].host, id,
                                  uses_of_id[id] > 1 ? fmt::format("@{}", rank) : "");
    }
  }
}

/// Every rank's first CUDA GPU, then every rank's second, and so on through each kind of device.
void arrange_rounds(Assignments& assignments) {
  constexpr std::size_t most_of_a_kind = 1024;
  std::map<std::string, std::size_t> kinds;
  for (std::vector<Assignment>& of_rank : assignments) {
    std::map<std::size_t, std::size_t> earlier;
    for (Assignment& assignment : of_rank) {
      const DeviceRecord& device = assignment.device;
      const std::string name = std::string(split(device.id, ':').front()) + device.kind;
      const std::size_t kind = kinds.try_emplace(name, kinds.size()).first->second;
      assignment.round = kind * most_of_a_kind + earlier[kind]++;
    }
    std::ranges::sort(of_rank, {}, &Assignment::round);
  }
}

/// A GPU's worker sets up and checks on the CPU. Beside the CPU's load, each would slow the other.
void part_cpus_for_soak(std::vector<Assignment>& loaded, const std::vector<unsigned>& allowed) {
  const auto cpu = std::ranges::find_if(
      loaded, [](const Assignment& assignment) { return assignment.device.kind == "cpu"; });
  if (cpu == loaded.end() || loaded.size() == 1) {
    return;
  }
  const std::vector<unsigned> all = cpu->cpus.empty() ? allowed : cpu->cpus;
  if (all.size() < 2) {
    return;
  }
  const std::size_t gpus = loaded.size() - 1;
  const std::size_t spared = std::min(std::max(gpus, all.size() / 4), all.size() - 1);
  std::size_t place = 0;
  for (Assignment& assignment : loaded) {
    assignment.cpus = &assignment == &*cpu
                          ? equal_share(std::span(all).first(all.size() - spared), 0, 1)
                          : equal_share(std::span(all).last(spared), place++, gpus);
  }
}

}  // namespace

std::vector<std::vector<Assignment>> assign_devices(const std::vector<Offer>& offers) {
  std::map<std::string, std::vector<std::size_t>> ranks_by_host;
  for (std::size_t rank = 0; rank < offers.size(); ++rank) {
    if (!offers[rank].devices.empty()) {
      ranks_by_host[offers[rank].host].push_back(rank);
    }
  }
  Assignments assignments(offers.size());
  for (const auto& [host, ranks] : ranks_by_host) {
    assign_node(offers, ranks, assignments);
  }
  arrange_rounds(assignments);
  return assignments;
}

std::vector<Assignment> for_soak(std::vector<Assignment> assignments,
                                 const std::vector<unsigned>& allowed) {
  std::vector<Assignment> loaded;
  std::set<std::string> taken;
  for (Assignment& assignment : assignments) {
    if (taken.insert(hardware_of(assignment.device)).second) {
      loaded.push_back(std::move(assignment));
    }
  }
  part_cpus_for_soak(loaded, allowed);
  return loaded;
}

}  // namespace peakline::detail

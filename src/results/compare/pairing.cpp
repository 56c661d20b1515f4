#include "results/compare/pairing.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

namespace peakline::detail {
namespace {

bool has_one_implementation(const Run& run) {
  return std::ranges::all_of(run.results, [&](const Result& result) {
    return result.implementation == run.results.front().implementation;
  });
}

void add_differences(const std::string& prefix, const Fields& baseline, const Fields& candidate,
                     std::vector<MachineDifference>& differences) {
  for (const auto& [name, value] : baseline) {
    const Value* other = find(candidate, name);
    if (other == nullptr || to_text(*other) != to_text(value)) {
      differences.push_back(
          {prefix + name, to_text(value), other != nullptr ? to_text(*other) : ""});
    }
  }
  for (const auto& [name, value] : candidate) {
    if (find(baseline, name) == nullptr) {
      differences.push_back({prefix + name, "", to_text(value)});
    }
  }
}

Fields facts_of_device(const DeviceRecord& device) {
  Fields facts{{"id", device.id}, {"name", device.name}};
  facts.insert(facts.end(), device.facts.begin(), device.facts.end());
  facts.insert(facts.end(), device.annotations.begin(), device.annotations.end());
  return facts;
}

/// Case by case, since one name can stand for another library on another device.
void add_changed_versions(const std::vector<ResultPair>& pairs,
                          std::vector<MachineDifference>& differences) {
  std::set<std::array<std::string_view, 3>> seen;
  for (const auto& [a, b] : pairs) {
    if (a == nullptr || b == nullptr || a->implementation != b->implementation) {
      continue;
    }
    const std::string& before = a->implementation_version;
    const std::string& after = b->implementation_version;
    if (!before.empty() && !after.empty() && before != after &&
        seen.insert({a->implementation, before, after}).second) {
      differences.push_back({"version of " + a->implementation, before, after});
    }
  }
}

}  // namespace

std::vector<DevicePair> pair_devices(const Run& baseline, const Run& candidate) {
  const DeviceModels old_models = device_models(baseline);
  const DeviceModels new_models = device_models(candidate);
  std::vector<DevicePair> pairs;
  const auto pair_where = [&](const auto& match) {
    for (const DeviceRecord& a : baseline.devices) {
      for (const DeviceRecord& b : candidate.devices) {
        if (match(a, b) && std::ranges::none_of(pairs, [&](const DevicePair& pair) {
              return pair.baseline == &a || pair.candidate == &b;
            })) {
          pairs.push_back({.baseline = &a, .candidate = &b});
        }
      }
    }
  };
  pair_where([](const auto& a, const auto& b) { return a.id == b.id && a.name == b.name; });
  pair_where(
      [&](const auto& a, const auto& b) { return old_models.at(a.id) == new_models.at(b.id); });
  pair_where([](const auto& a, const auto& b) { return a.id == b.id; });
  if (pairs.empty() && baseline.devices.size() == 1 && candidate.devices.size() == 1) {
    pairs.push_back({.baseline = baseline.devices.data(), .candidate = candidate.devices.data()});
  }
  return pairs;
}

std::vector<ResultPair> pair_results(const Run& baseline, const Run& candidate) {
  std::map<std::string, std::string> partner_of;
  for (const DevicePair& pair : pair_devices(baseline, candidate)) {
    partner_of[pair.candidate->id] = pair.baseline->id;
  }
  const bool any_name_matches =
      has_one_implementation(baseline) && has_one_implementation(candidate);
  const auto identity = [&](const Result& result, const std::string& device) {
    const CaseKey key = case_key(result, {});
    return std::tuple(device, key.benchmark, axes_key(key.axes), key.mode,
                      any_name_matches ? "" : key.implementation);
  };

  std::vector<ResultPair> pairs;
  // A hand-kept table may have a case twice; those pair up in order.
  std::multimap<decltype(identity({}, {})), std::size_t> unpaired;
  for (const Result& result : baseline.results) {
    unpaired.emplace(identity(result, result.device), pairs.size());
    pairs.push_back({.baseline = &result, .candidate = nullptr});
  }
  for (const Result& result : candidate.results) {
    const auto partner = partner_of.find(result.device);
    const auto [first, end] = partner == partner_of.end()
                                  ? std::pair(unpaired.end(), unpaired.end())
                                  : unpaired.equal_range(identity(result, partner->second));
    if (first == end) {
      pairs.push_back({.baseline = nullptr, .candidate = &result});
    } else {
      pairs[first->second].candidate = &result;
      unpaired.erase(first);
    }
  }
  return pairs;
}

std::vector<MachineDifference> machine_differences(const Run& baseline, const Run& candidate,
                                                   const std::vector<ResultPair>& results) {
  std::vector<MachineDifference> differences;
  add_differences("", baseline.system, candidate.system, differences);
  for (const auto& [a, b] : pair_devices(baseline, candidate)) {
    add_differences(a->id + ' ', facts_of_device(*a), facts_of_device(*b), differences);
  }
  add_differences("", baseline.annotations, candidate.annotations, differences);
  add_changed_versions(results, differences);
  return differences;
}

}  // namespace peakline::detail

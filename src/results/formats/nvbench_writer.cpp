#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "results/formats/json.hpp"
#include "results/formats/writers.hpp"

namespace peakline::detail {
namespace {

/// nvbench has no implementations, so ours are an axis.
Fields nvbench_axes(const Result& result) {
  Fields axes = result.axes;
  if (!result.implementation.empty() && result.implementation != "nvbench") {
    set(axes, "Implementation", result.implementation);
  }
  return axes;
}

struct NvbenchAxis {
  std::string name;
  std::vector<Value> values;

  /// The narrowest that holds every value.
  [[nodiscard]] const char* type() const {
    constexpr std::array names{"int64", "float64", "string"};
    return names.at(std::ranges::max(values).index());
  }
};

/// The script prints a column for each axis, so a state that lacks one gets an empty value.
std::vector<NvbenchAxis> axes_of_states(const std::vector<const Result*>& results) {
  std::vector<NvbenchAxis> axes;
  for (std::size_t state = 0; state < results.size(); ++state) {
    for (auto& [name, value] : nvbench_axes(*results[state])) {
      auto axis = std::ranges::find(axes, name, &NvbenchAxis::name);
      if (axis == axes.end()) {
        axis = axes.insert(axis, {.name = name, .values = std::vector<Value>(results.size(), "")});
      }
      axis->values[state] = std::move(value);
    }
  }
  return axes;
}

Json named_value(const std::string& name, const char* type, const Json& value) {
  return {{"name", name}, {"type", type}, {"value", value}};
}

Json summaries_to_json(const Result& result, const Seconds& seconds) {
  Json summaries;
  const auto add = [&](const char* tag, const char* name, const char* hint, double number) {
    // An unknown spread is null, as nvbench writes it.
    const Json value = number > 0 ? Json(fmt::format("{}", number)) : Json();
    Json& summary = summaries.emplace_back(Json{{"tag", tag}, {"name", name}, {"hint", hint}});
    summary["data"].push_back(named_value("value", "float64", value));
  };
  const std::size_t count =
      std::max({counted_samples(result).size(), seconds.count, std::size_t{1}});
  summaries.push_back(
      {{"tag", "nv/cold/sample_size"}, {"name", "Samples"}, {"hint", "sample_size"}});
  summaries.back()["data"].push_back(named_value("value", "int64", std::to_string(count)));
  add("nv/cold/time/gpu/mean", "GPU Time", "duration", seconds.mean);
  add("nv/cold/time/gpu/median", "Median GPU Time", "duration", seconds.median);
  add("nv/cold/time/gpu/stdev/relative", "Noise", "percentage",
      time_deviation(result) / seconds.mean);
  if (result.rate && result.rate->unit == "B/s") {
    add("nv/cold/bw/global/bytes_per_second", "GlobalMem BW", "byte_rate", result.rate->value);
  } else if (result.rate && result.rate->unit == "items/s") {
    add("nv/cold/bw/item_rate", "Elem/s", "item_rate", result.rate->value);
  }
  return summaries;
}

Json state_to_json(const Result& result, std::size_t device) {
  const Value* own_name =
      result.implementation == "nvbench" ? find(result.counters, "state") : nullptr;
  const std::string axes = to_text(nvbench_axes(result));
  Json state{{"name", own_name != nullptr
                          ? to_text(*own_name)
                          : fmt::format("Device={}{}{}", device, axes.empty() ? "" : " ", axes)},
             {"device", device},
             {"axis_values", nullptr},
             {"summaries", nullptr},
             {"is_skipped", !has_time(result)}};
  if (result.seconds && has_time(result)) {
    state["summaries"] = summaries_to_json(result, *result.seconds);
  } else {
    state["skip_reason"] = result.reason.empty() ? "Its figure is not a time." : result.reason;
  }
  return state;
}

Json benchmark_to_json(const std::vector<const Result*>& results, std::size_t index,
                       const Run& run) {
  Json benchmark{{"name", results.front()->benchmark},
                 {"index", index},
                 {"devices", Json::array()},
                 {"axes", nullptr}};
  Json states;
  for (const Result* result : results) {
    const auto device = static_cast<std::size_t>(
        std::ranges::find(run.devices, result->device, &DeviceRecord::id) - run.devices.begin());
    if (std::ranges::count(benchmark["devices"], Json(device)) == 0) {
      benchmark["devices"].push_back(device);
    }
    states.push_back(state_to_json(*result, device));
  }
  for (const NvbenchAxis& axis : axes_of_states(results)) {
    const char* type = axis.type();
    Json described{{"name", axis.name}, {"type", type}, {"flags", ""}};
    std::set<std::string> listed;
    for (std::size_t state = 0; state < results.size(); ++state) {
      const std::string text = to_text(axis.values[state]);
      states[state]["axis_values"].push_back(named_value(axis.name, type, text));
      if (listed.insert(text).second) {
        described["values"].push_back({{"input_string", text},
                                       {"description", ""},
                                       {"value", value_to_json(axis.values[state])}});
      }
    }
    benchmark["axes"].push_back(std::move(described));
  }
  benchmark["states"] = std::move(states);
  return benchmark;
}

}  // namespace

std::string write_nvbench(const Run& run) {
  Json file;
  file["meta"]["version"]["json"] = {{"major", 1}, {"minor", 0}, {"patch", 0}, {"string", "1.0.0"}};
  // The script refuses files whose devices differ in any way, so they say only what is lasting.
  for (std::size_t id = 0; id < run.devices.size(); ++id) {
    file["devices"].push_back({{"id", id}, {"name", run.devices[id].name}});
  }
  std::vector<std::vector<const Result*>> benchmarks;
  std::map<std::string_view, std::size_t> place_of;
  for (const Result& result : run.results) {
    const auto [place, is_new] = place_of.try_emplace(result.benchmark, benchmarks.size());
    (is_new ? benchmarks.emplace_back() : benchmarks[place->second]).push_back(&result);
  }
  for (std::size_t index = 0; index < benchmarks.size(); ++index) {
    file["benchmarks"].push_back(benchmark_to_json(benchmarks[index], index, run));
  }
  return to_document(file);
}

}  // namespace peakline::detail

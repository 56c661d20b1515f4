// nvbench's JSON. Before 2022 its lists were also written as objects, and summaries had no tags.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <initializer_list>

#include "results/formats/figures.hpp"
#include "results/formats/formats.hpp"
#include "results/formats/readers.hpp"

namespace peakline::detail {
namespace {

using NamedViews = std::vector<std::pair<std::string, JsonView>>;

/// An object's members, or a list's items under their tags or names.
NamedViews named_entries(const JsonView& json) {
  if (json.is_object()) {
    return json.members();
  }
  NamedViews entries;
  for (const JsonView& item : json.items()) {
    entries.emplace_back(item[item["tag"].exists() ? "tag" : "name"].text(), item);
  }
  return entries;
}

/// `{"type": "int64", "value": "4"}` is 4.
Value typed_value(const JsonView& json) {
  const Value value = json["value"].value();
  const auto* text = std::get_if<std::string>(&value);
  const std::string type = json["type"].text();
  const Value read = text != nullptr && type != "string" ? value_of_text(*text) : value;
  const auto* whole = std::get_if<std::int64_t>(&read);
  return whole != nullptr && type == "float64" ? Value(static_cast<double>(*whole)) : read;
}

void require_few(const NamedViews& entries, const JsonView& json) {
  if (entries.size() > most_fields) {
    json.refuse(fmt::format("has more than the limit of {} items", most_fields));
  }
}

Fields summaries_of(const JsonView& state) {
  const NamedViews summaries = named_entries(state["summaries"]);
  require_few(summaries, state["summaries"]);
  Fields fields;
  for (const auto& [tag, summary] : summaries) {
    const JsonView list = summary[summary["data"].exists() ? "data" : "values"];
    for (const auto& [name, item] :
         named_entries(state["summaries"].is_object() ? summary : list)) {
      if (name == "value") {
        set(fields, tag, typed_value(item));
      }
    }
  }
  return fields;
}

/// Removes the first of these summaries that holds a number, and gives it.
std::optional<double> take_summary(Fields& summaries,
                                   std::initializer_list<std::string_view> tags) {
  for (const std::string_view tag : tags) {
    if (const auto number = number_of(find(summaries, tag))) {
      std::erase_if(summaries, [&](const auto& summary) { return summary.first == tag; });
      return number;
    }
  }
  return std::nullopt;
}

/// Where a state keeps a time, best first.
struct TimeTags {
  std::string_view mode;
  std::string_view group;
  std::string_view clock;
  std::string_view old_group;
  std::string_view old_clock;
};

constexpr std::array<TimeTags, 4> time_tags{{{"cold", "cold", "gpu", "Cold", "GPU"},
                                             {"warm", "batch", "gpu", "Batch", "GPU"},
                                             {"warm", "batch", "gpu", "Hot", "GPU"},
                                             {"", "cpu_only", "cpu", "Cold", "CPU"}}};

bool read_time(const TimeTags& tags, Result& result) {
  Fields& summaries = result.counters;
  const std::string time = fmt::format("nv/{}/time/{}/", tags.group, tags.clock);
  const auto old = [&](std::string_view what) {
    return fmt::format("{} ({})", what, tags.old_group);
  };
  const auto mean =
      take_summary(summaries, {time + "mean", old(fmt::format("Average {} Time", tags.old_clock))});
  if (!mean) {
    return false;
  }
  const auto median = take_summary(summaries, {time + "median"});
  const auto count = take_summary(
      summaries, {fmt::format("nv/{}/sample_size", tags.group), old("Number of Samples")});
  const auto noise =
      take_summary(summaries, {time + "stdev/relative",
                               old(fmt::format("{} Relative Standard Deviation", tags.old_clock))});
  result.mode = tags.mode;
  set_summarised_time(result, {.mean = *mean,
                               .median = median.value_or(*mean),
                               .deviation = noise.value_or(0) * *mean,
                               .count = count.value_or(0)});
  return true;
}

void read_rate(Result& result) {
  if (const auto items = take_summary(
          result.counters,
          {"nv/cold/bw/item_rate", "nv/cpu_only/bw/item_rate", "Element Throughput"})) {
    set_rate_beside_time(result, *items, "items/s");
  } else if (const auto bytes = take_summary(
                 result.counters,
                 {"nv/cold/bw/global/bytes_per_second", "Average Global Memory Throughput"})) {
    set_rate_beside_time(result, *bytes, "B/s");
  }
}

/// A benchmark that uses no GPU has no device, or -1.
std::string nvbench_device_id(const JsonView& id) {
  return id.number().value_or(-1) < 0 ? "cpu" : fmt::format("cuda:{}", id.count());
}

Result result_of_state(const std::string& benchmark, const std::string& name,
                       const JsonView& state) {
  Result result = imported_result(benchmark, nvbench_device_id(state["device"]), "nvbench");
  const NamedViews axes = named_entries(state["axis_values"]);
  require_few(axes, state["axis_values"]);
  for (const auto& [axis, value] : axes) {
    set(result.axes, axis, typed_value(value));
  }
  result.counters = summaries_of(state);
  if (state["is_skipped"].flag()) {
    const std::string reason = state["skip_reason"].text();
    reject(result, Status::skipped, reason.empty() ? "nvbench skipped it" : reason);
  } else if (std::ranges::any_of(time_tags,
                                 [&](const auto& tags) { return read_time(tags, result); })) {
    read_rate(result);
  } else {
    reject(result, Status::failed, "the file has no time for it");
  }
  // nvbench's compare script pairs states by this name.
  if (!name.empty()) {
    set(result.counters, "state", name);
  }
  return result;
}

DeviceRecord nvbench_device(const JsonView& json) {
  using Renaming = std::pair<std::string_view, std::string_view>;
  constexpr std::array<Renaming, 5> ours{
      {{"number_of_sms", "compute_units"},
       {"global_memory_size", "memory_bytes"},
       {"l2_cache_size", "cache_bytes"},
       {"global_memory_bus_peak_clock_rate", "memory_clock_hz"},
       {"global_memory_bus_bandwidth", "rated_bytes_per_second"}}};
  DeviceRecord device =
      imported_device(nvbench_device_id(json["id"].required()), json["name"].text());
  device.kind = "gpu";
  for (auto& [name, value] : json.fields()) {
    const auto* renaming = std::ranges::find(ours, name, &Renaming::first);
    add_fact(device, renaming != ours.end() ? renaming->second : name, std::move(value));
  }
  return device;
}

}  // namespace

std::vector<Run> read_nvbench(const JsonView& file) {
  const JsonView versions = file["meta"]["version"];
  if (const JsonView major = versions["json"]["major"]; major.count() > 1) {
    major.refuse("is a version of nvbench's format that this Peakline does not know");
  }
  Run run = imported_run("nvbench");
  for (const JsonView& device : file["devices"].items()) {
    run.devices.push_back(nvbench_device(device));
  }
  const std::string version = short_name(versions["nvbench"]["string"].text());
  for (const JsonView& benchmark : file["benchmarks"].items()) {
    const std::string name = benchmark["name"].required().text();
    const NamedViews states = named_entries(benchmark["states"]);
    if (states.empty()) {
      add_note(run, name + " has no states");
    }
    for (const auto& [state_name, state] : states) {
      add_result(run, result_of_state(name, state_name, state)).implementation_version = version;
    }
  }
  return {std::move(run)};
}

}  // namespace peakline::detail

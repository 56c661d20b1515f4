// composite.xml. The viewer draws a bar for each system, so each device and implementation is one.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <map>
#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "results/formats/annotations.hpp"
#include "results/formats/base_unit.hpp"
#include "results/formats/figures.hpp"
#include "results/formats/text_file.hpp"
#include "results/formats/writers.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

/// The version whose files these are modelled on.
constexpr const char* client_version = "10.8.4";

using Elements = std::initializer_list<std::pair<const char*, std::string>>;

pugi::xml_node add_element(pugi::xml_node parent, const char* name, Elements children) {
  pugi::xml_node element = parent.append_child(name);
  for (const auto& [child, text] : children) {
    element.append_child(child).text() = as_utf8(single_line(text)).c_str();
  }
  return element;
}

/// "Processor: X, Memory: Y"
std::string fact_list(Elements facts) {
  std::vector<std::string> parts;
  for (auto [name, text] : facts) {
    std::erase(text, ',');
    if (!text.empty()) {
      parts.push_back(fmt::format("{}: {}", name, text));
    }
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string time_stamp(const Run& run) {
  std::string stamp = run.started.substr(0, run.started.find('Z'));
  std::ranges::replace(stamp, 'T', ' ');
  return stamp;
}

std::string system_name(const Run& run, const DeviceRecord& device, const Result& result) {
  std::vector<std::string> parts{run.label};
  if (run.source.format != "phoronix" || run.label.empty()) {
    parts.push_back(device.name);
    parts.push_back(result.implementation == run.source.format ? "" : result.implementation);
  }
  std::erase(parts, "");
  return single_line(fmt::format("{}", fmt::join(parts, " - ")));
}

void add_system(pugi::xml_node root, const std::string& name, const Run& run,
                const DeviceRecord& device) {
  const auto fact = [&](std::string_view key) { return field_text(run.system, key); };
  const bool is_host = device.kind == "cpu" || run.source.format == "phoronix";
  add_element(
      root, "System",
      {{"Identifier", name},
       {"Hardware",
        fact_list({{"Processor", fact("cpu").empty() && is_host ? device.name : fact("cpu")},
                   {"Motherboard", fact("board") + fact("motherboard")},
                   {"Memory", fact("memory")},
                   {is_host || device.kind == "gpu" ? "Graphics" : "Device",
                    is_host ? fact("graphics") : device.name}})},
       {"Software", fact_list({{"OS", fact("os")},
                               {"Kernel", fact("kernel")},
                               {"Display Driver", field_text(device.facts, "driver")},
                               {"Compiler", fact("compiler")}})},
       {"User", ""},
       {"TimeStamp", time_stamp(run)},
       {"TestClientVersion", client_version},
       {"Notes", ""}});
}

struct PhoronixEntry {
  std::string system;
  const Result* result;
};

using PhoronixGraph = std::vector<PhoronixEntry>;

/// The value, and then its samples. The suite's value for a time is the mean.
std::vector<double> numbers_of(const Result& result) {
  std::vector<double> numbers = counted_samples(result);
  if (result.rate) {
    const double time = result.seconds ? result.seconds->median : 0;
    std::erase(numbers, 0.0);
    for (double& sample : numbers) {
      sample = result.rate->value * (time / sample);
    }
    numbers = numbers.empty() ? result.rate->samples : numbers;
    numbers.insert(numbers.begin(), result.rate->value);
  } else if (result.seconds) {
    numbers.insert(numbers.begin(), result.seconds->mean);
  }
  return numbers;
}

/// The viewer shows few decimals, so the smallest figure is brought to 1 or more.
BaseUnit scale_for(const PhoronixGraph& graph) {
  std::string unit;
  double least = HUGE_VAL;
  for (const auto& [system, result] : graph) {
    if (const std::vector<double> numbers = numbers_of(*result); !numbers.empty()) {
      unit = unit_of_figure(*result);
      least = std::min(least, numbers[0]);
    }
  }
  using Step = std::pair<const char*, int>;
  if (unit == "s") {
    for (const auto& [name, power] : {Step("Seconds", 0), Step("ms", 3), Step("us", 6)}) {
      if (least * std::pow(10.0, power) >= 1) {
        return {.name = name, .power_of_ten = power};
      }
    }
    return {.name = "ns", .power_of_ten = 9};
  }
  for (const auto& [prefix, power] : {Step("G", -9), Step("M", -6)}) {
    if (least * std::pow(10.0, power) >= 1 && base_unit(prefix + unit).name == unit) {
      return {.name = prefix + unit, .power_of_ten = power};
    }
  }
  return {.name = unit};
}

void add_graph(pugi::xml_node root, const PhoronixGraph& graph) {
  const auto measured =
      std::ranges::find(graph, Status::ok, [](const auto& entry) { return entry.result->status; });
  const Result& first = *(measured != graph.end() ? *measured : graph.front()).result;
  const bool is_theirs = first.implementation == "phoronix";
  const std::string title = is_theirs ? field_text(first.counters, "title") : first.benchmark;
  const BaseUnit scale = scale_for(graph);
  const pugi::xml_node data =
      add_element(
          root, "Result",
          {{"Identifier", first.benchmark},
           {"Title", title},
           {"AppVersion", is_theirs ? first.implementation_version : ""},
           {"Arguments", is_theirs ? field_text(first.counters, "arguments") : to_text(first.axes)},
           {"Description", is_theirs ? field_text(first.axes, "description") : to_text(first.axes)},
           {"Scale", scale.name},
           {"Proportion", first.rate && first.rate->better == Better::higher ? "HIB" : "LIB"},
           {"DisplayFormat", "BAR_GRAPH"}})
          .append_child("Data");
  for (const auto& [system, result] : graph) {
    std::vector<double> numbers = numbers_of(*result);
    std::ranges::transform(numbers, numbers.begin(),
                           [&](double number) { return scale.scale(number); });
    const auto samples = numbers.begin() + (numbers.empty() ? 0 : 1);
    add_element(data, "Entry",
                {{"Identifier", system},
                 {"Value", fmt::format("{}", fmt::join(numbers.begin(), samples, ""))},
                 {"RawString", fmt::format("{}", fmt::join(samples, numbers.end(), ":"))}});
  }
}

/// A graph has one unit. A result with no figure joins the first graph of its case.
std::vector<PhoronixGraph> graphs_of(const std::vector<PhoronixEntry>& entries) {
  const auto case_of = [](const Result& result) {
    return result.benchmark + '\0' + to_text(result.axes);
  };
  std::map<std::string, std::string> first_unit;
  for (const auto& [system, result] : entries) {
    if (result->status == Status::ok) {
      first_unit.try_emplace(case_of(*result), unit_of_figure(*result));
    }
  }
  std::vector<PhoronixGraph> graphs;
  std::map<std::pair<std::string, std::string>, std::size_t> place_of;
  for (const PhoronixEntry& entry : entries) {
    const std::string name = case_of(*entry.result);
    const std::string unit =
        entry.result->status == Status::ok ? unit_of_figure(*entry.result) : first_unit[name];
    const auto [place, is_new] = place_of.try_emplace({name, unit}, graphs.size());
    (is_new ? graphs.emplace_back() : graphs[place->second]).push_back(entry);
  }
  return graphs;
}

}  // namespace

std::string write_phoronix(const std::vector<Run>& runs) {
  pugi::xml_document document;
  const pugi::xml_node root = document.append_child("PhoronixTestSuite");
  const bool is_one_named_run = runs.size() == 1 && !runs[0].label.empty();
  add_element(root, "Generated",
              {{"Title", is_one_named_run ? runs[0].label : "Peakline results"},
               {"LastModified", runs.empty() ? "" : time_stamp(runs.back())},
               {"TestClient", fmt::format("Phoronix Test Suite v{}", client_version)},
               {"Description", "Exported by Peakline."}});
  std::vector<PhoronixEntry> entries;
  std::set<std::string> taken;
  for (const Run& run : runs) {
    std::map<std::pair<std::string, std::string>, std::string> names;
    for (const Result& result : run.results) {
      const auto [named, is_new] = names.try_emplace({result.device, result.implementation});
      if (is_new) {
        const DeviceRecord& device = listed_device(run, result);
        const std::string name = named->second = system_name(run, device, result);
        for (int copy = 2; !taken.insert(named->second).second; ++copy) {
          named->second = fmt::format("{} #{}", name, copy);
        }
        add_system(root, named->second, run, device);
      }
      entries.push_back({.system = named->second, .result = &result});
    }
  }
  for (const PhoronixGraph& graph : graphs_of(entries)) {
    add_graph(root, graph);
  }
  std::ostringstream text;
  document.save(text, "  ", pugi::format_indent | pugi::format_no_empty_element_tags);
  return std::move(text).str();
}

}  // namespace peakline::detail

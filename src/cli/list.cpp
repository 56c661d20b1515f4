#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "harness/modules.hpp"
#include "harness/selection.hpp"
#include "report/summary.hpp"
#include "results/formats/json.hpp"
#include "runtime/backend.hpp"
#include "runtime/build.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

bool is_built(Backend backend) {
  return (backend != Backend::cuda || built_with_cuda) &&
         (backend != Backend::vulkan || built_with_vulkan);
}

/// One entry for each name and back end of this build, however many types it implements.
std::vector<Implementation> implementations_of(const Catalog& catalog,
                                               const BenchmarkSpec& benchmark) {
  std::vector<Implementation> distinct;
  for (const ImplementationSpec* spec : catalog.implementations_of(benchmark)) {
    if (is_built(spec->info.backend) &&
        std::ranges::none_of(distinct, [&](const Implementation& seen) {
          return seen.name == spec->info.name && seen.backend == spec->info.backend;
        })) {
      distinct.push_back(spec->info);
    }
  }
  return distinct;
}

std::string describe_axis(const AxisSpec& axis) {
  const auto labels = [&](const std::vector<Value>& values) {
    std::vector<std::string> texts;
    texts.reserve(values.size());
    for (const Value& value : values) {
      texts.push_back(axis_label(axis.name, value));
    }
    return fmt::format("{}", fmt::join(texts, ", "));
  };
  std::string text = axis.by_device ? "follows the device" : labels(axis.normal);
  text = text.empty() ? "unset" : text;
  std::vector<Value> others = axis.allowed;
  std::erase_if(others,
                [&](const Value& value) { return std::ranges::count(axis.normal, value) != 0; });
  text = others.empty() ? text : fmt::format("{} (or {})", text, labels(others));
  return axis.is_tunable ? text + ", tunable" : text;
}

std::string benchmark_text(const BenchmarkSpec& benchmark,
                           const std::vector<Implementation>& implementations) {
  std::string text = single_line(trim(benchmark.name + "  " + benchmark.summary)) + '\n';
  const auto add_line = [&](std::string_view name, const std::string& content) {
    text += single_line(fmt::format("  {:<15} {}", name, content)) + '\n';
  };
  add_line("unit of work", fmt::format("{} ({})", benchmark.unit_of_work, benchmark.rate_unit));
  for (const AxisSpec& axis : benchmark.axes) {
    add_line("-a " + axis.name, describe_axis(axis));
  }
  for (const Backend backend : all_backends) {
    std::vector<std::string> names;
    for (const Implementation& implementation : implementations) {
      if (implementation.backend == backend) {
        names.push_back(implementation.name);
      }
    }
    if (!names.empty()) {
      add_line(fmt::format("on {}", name_of(backend)), fmt::format("{}", fmt::join(names, ", ")));
    }
  }
  return text;
}

Json values_to_json(const std::vector<Value>& values) {
  Json json = Json::array();
  for (const Value& value : values) {
    json.push_back(value_to_json(value));
  }
  return json;
}

Json benchmark_json(const BenchmarkSpec& benchmark,
                    const std::vector<Implementation>& implementations) {
  Json json{{"name", benchmark.name},
            {"summary", benchmark.summary},
            {"unit_of_work", benchmark.unit_of_work},
            {"rate_unit", benchmark.rate_unit},
            {"axes", Json::array()},
            {"implementations", Json::array()}};
  for (const AxisSpec& axis : benchmark.axes) {
    json["axes"].push_back({{"name", axis.name},
                            {"defaults", values_to_json(axis.normal)},
                            {"follows_device", static_cast<bool>(axis.by_device)},
                            {"tunable", axis.is_tunable},
                            {"choices", values_to_json(axis.allowed)}});
  }
  for (const Implementation& implementation : implementations) {
    json["implementations"].push_back({{"name", implementation.name},
                                       {"backend", name_of(implementation.backend)},
                                       {"role", name_of(implementation.role)},
                                       {"version", implementation.version}});
  }
  return json;
}

}  // namespace

int list_command(const ListOptions& options, Console& console) {
  Json listing{{"benchmarks", Json::array()}};
  Outputs outputs(console);
  outputs.add(options.json, [&] { return to_document(listing); });

  const LoadedModules loaded = load_modules(options.modules);
  for (const BenchmarkSpec* benchmark : match_benchmarks(loaded.catalog, options.patterns)) {
    const std::vector<Implementation> implementations =
        implementations_of(loaded.catalog, *benchmark);
    console.print(benchmark_text(*benchmark, implementations));
    listing["benchmarks"].push_back(benchmark_json(*benchmark, implementations));
  }
  for (const std::string& notice : loaded.notices) {
    console.notice(notice);
  }
  outputs.write();
  return exit_fine;
}

}  // namespace peakline::detail

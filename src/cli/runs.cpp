#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <peakline/error.hpp>
#include <utility>

#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/store_commands.hpp"
#include "report/tracking/tracking.hpp"
#include "results/formats/figures.hpp"
#include "results/store/references.hpp"
#include "results/store/resolve.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

constexpr std::size_t runs_in_a_table = 100;

/// KEY=VALUE sets an annotation, and KEY= takes it away.
void apply_annotation(std::string_view argument, Fields& annotations) {
  const std::size_t equals = argument.find('=');
  const std::string key(trim(argument.substr(0, equals)));
  if (equals == std::string_view::npos || key.empty()) {
    throw InvalidArgument(
        fmt::format("'{}' is no annotation: write KEY=VALUE, or KEY= to remove one", argument));
  }
  const std::string text(argument.substr(equals + 1));
  if (text.empty()) {
    std::erase_if(annotations, [&](const auto& annotation) { return annotation.first == key; });
    return;
  }
  // A version such as 1.10 must not become the number 1.1.
  const Value value = value_of_text(text);
  set(annotations, key, to_text(value) == text ? value : Value(text));
}

DeviceRecord& named_device(Run& run, const std::string& name) {
  std::vector<std::string> ids;
  for (DeviceRecord& device : run.devices) {
    if (device.id == name) {
      return device;
    }
    ids.push_back(device.id);
  }
  if (std::ranges::count(run.devices, name, &DeviceRecord::name) == 1) {
    return *std::ranges::find(run.devices, name, &DeviceRecord::name);
  }
  throw InvalidArgument(
      fmt::format("the run has no device '{}' (it has: {})", name, fmt::join(ids, ", ")));
}

std::vector<ListedRun> listed_references() {
  std::vector<ListedRun> listed;
  for (const std::string& name : reference_names()) {
    ListedRun& reference = listed.emplace_back();
    reference.run = load_reference(name);
    reference.date = reference.run.started;
    reference.results = std::exchange(reference.run.results, {}).size();
  }
  return listed;
}

}  // namespace

int runs_command(const RunsOptions& options, Console& console) {
  const Store store(options.store);
  std::vector<ListedRun> runs;
  Outputs outputs(console, store.path());
  outputs.add(options.json, [&] { return run_list_json(runs); });

  if (options.lists_references) {
    runs = listed_references();
    console.print(render_text(reference_list_table(runs), console.colour()));
    outputs.write();
    return exit_fine;
  }
  const std::size_t in_table = options.last == 0 ? runs_in_a_table : options.last;
  runs = store.list(options.last == 0 && !options.json.empty() ? SIZE_MAX : in_table);
  const auto shown = std::span(runs).last(std::min(in_table, runs.size()));
  console.print(render_text(run_list_table(shown), console.colour()));
  if (const std::size_t stored = store.size(); stored == 0) {
    console.notice(fmt::format("the store '{}' has no runs; `peakline run` and `import` add them",
                               store.path().string()));
  } else if (options.last == 0 && stored > shown.size()) {
    console.notice(
        fmt::format("these are the last {} of {} runs; --last N shows more", shown.size(), stored));
  }
  outputs.write();
  return exit_fine;
}

int label_command(const LabelOptions& options, Console& console) {
  Store store(options.store);
  const auto number = resolve_stored_run(store, options.run);
  store.edit(number, [&](Run& run) { run.label = options.label; });
  console.print(options.label.empty()
                    ? fmt::format("Run {} has no label now.\n", number)
                    : fmt::format("Run {} is labelled {}.\n", number, single_line(options.label)));
  return exit_fine;
}

int annotate_command(const AnnotateOptions& options, Console& console) {
  Store store(options.store);
  const auto number = resolve_stored_run(store, options.run);
  std::string outcome;
  store.edit(number, [&](Run& run) {
    Fields& annotations =
        options.device.empty() ? run.annotations : named_device(run, options.device).annotations;
    for (const std::string& argument : options.annotations) {
      apply_annotation(argument, annotations);
    }
    outcome = annotations.empty() ? "no annotations" : to_text(annotations);
  });
  console.print(
      single_line(fmt::format("Run {}{}{}: {}", number, options.device.empty() ? "" : ", ",
                              options.device, outcome)) +
      '\n');
  return exit_fine;
}

int delete_command(const DeleteOptions& options, Console& console) {
  Store store(options.store);
  std::vector<std::int64_t> numbers;
  for (const std::string& name : options.runs) {
    const auto number = resolve_stored_run(store, name);
    if (std::ranges::count(numbers, number) == 0) {
      numbers.push_back(number);
    }
  }
  store.remove(numbers);
  console.print(
      fmt::format("Deleted run{} {}.\n", numbers.size() == 1 ? "" : "s", fmt::join(numbers, ", ")));
  return exit_fine;
}

}  // namespace peakline::detail

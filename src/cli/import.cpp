#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <initializer_list>
#include <iostream>
#include <iterator>
#include <map>
#include <peakline/error.hpp>
#include <set>
#include <span>
#include <utility>

#include "cli/commands.hpp"
#include "cli/exchange_commands.hpp"
#include "cluster/spool.hpp"
#include "report/terminal.hpp"
#include "results/formats/dates.hpp"
#include "results/formats/formats.hpp"
#include "results/store/store.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

/// From a benchmark's name to its new one. The empty name stands for all the others.
using Renamings = std::map<std::string, std::string>;

std::set<std::string> benchmarks_in(std::span<const Run> runs) {
  std::set<std::string> names;
  for (const Run& run : runs) {
    for (const Result& result : run.results) {
      names.insert(result.benchmark);
    }
  }
  return names;
}

Renamings parse_renamings(const std::vector<std::string>& texts,
                          const std::set<std::string>& known) {
  Renamings renamings;
  for (const std::string& text : texts) {
    const std::size_t sign = text.rfind('=');
    const std::string old_name = sign == std::string::npos ? "" : text.substr(0, sign);
    const std::string name(trim(std::string_view(text).substr(sign + 1)));
    if (name.empty() || !renamings.emplace(old_name, name).second) {
      throw InvalidArgument(fmt::format("--as '{}': give a benchmark one new name", text));
    }
    if (!old_name.empty() && !known.contains(old_name)) {
      throw InvalidArgument(fmt::format("--as: there is no benchmark '{}' to rename{}", old_name,
                                        suggestion(old_name, {known.begin(), known.end()})));
    }
  }
  return renamings;
}

/// Where several of a file's benchmarks get one name, their old names tell the cases apart.
void rename_benchmarks(std::span<Run> runs, const Renamings& renamings) {
  const auto new_name = [&](const std::string& name) {
    const auto found = renamings.find(renamings.contains(name) ? name : "");
    return found == renamings.end() ? name : found->second;
  };
  std::map<std::string, std::size_t> takers;
  for (const std::string& name : benchmarks_in(runs)) {
    ++takers[new_name(name)];
  }
  for (Run& run : runs) {
    for (Result& result : run.results) {
      if (std::string name = new_name(result.benchmark); name != result.benchmark) {
        Fields& keeper = takers[name] > 1 ? result.axes : result.counters;
        set(keeper, "original_name", std::exchange(result.benchmark, std::move(name)));
      }
    }
  }
}

void set_date_and_label(std::span<Run> runs, const std::string& date, const std::string& label) {
  for (Run& run : runs) {
    run.started = date.empty() ? run.started : date;
    if (!label.empty() && !run.label.empty() && runs.size() > 1) {
      set(run.annotations, "original_label", run.label);
    }
    run.label = label.empty() ? run.label : label;
  }
}

/// The runs of `names[i]` begin at `starts[i]`.
struct Inputs {
  std::vector<Run> runs;
  std::vector<std::string> names;
  std::vector<std::size_t> starts{0};

  void add(std::string name, std::vector<Run> more) {
    std::ranges::move(more, std::back_inserter(runs));
    names.push_back(std::move(name));
    starts.push_back(runs.size());
  }
};

/// All the spools are one input, since a run is spread over many.
Inputs read_inputs(const std::vector<std::string>& files) {
  Inputs inputs;
  std::vector<std::filesystem::path> spools;
  for (const std::string& file : files) {
    if (file == "-") {
      inputs.add("standard input", read_runs(std::cin, "standard input"));
    } else if (const auto found = find_spools(file); !found.empty()) {
      spools.insert(spools.end(), found.begin(), found.end());
    } else {
      inputs.add(file, read_runs(file));
    }
  }
  if (!spools.empty()) {
    const std::string name =
        spools.size() == 1 ? spools[0].string() : fmt::format("{} spools", spools.size());
    std::vector<Run> runs = merge_spools(spools);
    std::erase_if(runs, [](const Run& run) { return run.devices.empty() && run.findings.empty(); });
    if (runs.empty()) {
      throw InvalidArgument(name + ": the ranks measured nothing");
    }
    inputs.add(name, std::move(runs));
  }
  return inputs;
}

/// "140 results (7 failed) on 14 devices"
std::string describe_import(const Run& run) {
  std::vector<std::string> without_figures;
  for (const Status status : {Status::skipped, Status::failed, Status::wrong}) {
    if (const auto count = std::ranges::count(run.results, status, &Result::status)) {
      without_figures.push_back(fmt::format("{} {}", count, name_of(status)));
    }
  }
  return fmt::format(
      "{}{} on {}{}", counted(run.results.size(), "result"),
      without_figures.empty() ? "" : fmt::format(" ({})", fmt::join(without_figures, ", ")),
      run.devices.size() == 1 ? run.devices[0].name : fmt::format("{} devices", run.devices.size()),
      run.label.empty() ? "" : ", labelled " + run.label);
}

void tell_of_file(const std::string& file, std::span<const Run> runs,
                  std::span<const AddedRun> added, Console& console) {
  bool lacks_date = false;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const Run& run = runs[i];
    if (!added[i].is_new) {
      console.print(
          single_line(fmt::format("{}: already stored as run {}", file, added[i].number)) + '\n');
      continue;
    }
    console.print(single_line(fmt::format("{}: stored as run {}: {}", file, added[i].number,
                                          describe_import(run))) +
                  '\n');
    if (!run.nodes.empty()) {
      console.print(cluster_report(run, console.colour()) + findings_report(run, console.colour()));
    }
    for (const std::string& note : run.source.notes) {
      console.notice(fmt::format("{}: {}", file, note));
    }
    lacks_date = lacks_date || run.started.empty();
  }
  if (lacks_date) {
    console.notice(file + ": it has no date, so a history places it today; --date gives it one");
  }
}

}  // namespace

int import_command(const ImportOptions& options, Console& console) {
  const std::string date = parse_date(options.date).value_or("");
  if (date.empty() && !options.date.empty()) {
    throw InvalidArgument(fmt::format(
        "--date: '{}' is not a date such as 2026-12-25 or 2026-12-25T10:00Z", options.date));
  }
  // Every file is read before the store is touched, so that a bad one changes nothing.
  Inputs inputs = read_inputs(options.files);
  std::vector<Run>& runs = inputs.runs;
  const std::vector<std::size_t>& starts = inputs.starts;
  const auto of_file = [&](auto& all, std::size_t file) {
    return std::span(all).subspan(starts[file], starts[file + 1] - starts[file]);
  };
  const Renamings renamings = parse_renamings(options.renamings, benchmarks_in(runs));
  for (std::size_t file = 0; file < inputs.names.size(); ++file) {
    rename_benchmarks(of_file(runs, file), renamings);
    set_date_and_label(of_file(runs, file), date, options.label);
  }
  Store store(options.store);
  const std::vector<AddedRun> added = store.add(runs);
  for (std::size_t file = 0; file < inputs.names.size(); ++file) {
    tell_of_file(inputs.names[file], of_file(runs, file), of_file(added, file), console);
  }
  const bool changes_runs = !date.empty() || !options.label.empty() || !renamings.empty();
  if (changes_runs && !std::ranges::all_of(added, &AddedRun::is_new)) {
    console.notice(
        "a run that was already stored is left as it was; to import it afresh, remove it with "
        "`peakline runs delete`");
  }
  return exit_fine;
}

}  // namespace peakline::detail

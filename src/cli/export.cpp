#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <peakline/error.hpp>

#include "cli/commands.hpp"
#include "cli/exchange_commands.hpp"
#include "cli/output_file.hpp"
#include "cli/outputs.hpp"
#include "results/anonymous.hpp"
#include "results/formats/csv.hpp"
#include "results/formats/formats.hpp"
#include "results/formats/json.hpp"
#include "results/formats/writers.hpp"
#include "results/store/resolve.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

std::string format_to_export(const ExportOptions& options) {
  if (!options.format.empty()) {
    return options.format;
  }
  const std::string extension =
      lower_case(std::filesystem::path(options.output).extension().string());
  if (extension == ".csv" || extension == ".md") {
    return extension.substr(1);
  }
  if (extension == ".html") {
    throw InvalidArgument("export writes no HTML; `peakline report` does");
  }
  return extension == ".xml" ? "phoronix" : "json";
}

/// nvbench's and Google Benchmark's files hold the times of one run.
std::string export_times(const std::vector<Run>& runs, const std::string& format,
                         Console& console) {
  if (runs.size() > 1) {
    throw InvalidArgument(fmt::format(
        "the {} format holds one run, and these are {}; export each to a file of its own", format,
        runs.size()));
  }
  const Run& run = runs.front();
  const auto timed = static_cast<std::size_t>(std::ranges::count_if(run.results, has_time));
  if (timed == 0) {
    throw InvalidArgument(fmt::format(
        "the {} format holds times, and this run has none; export it as phoronix, csv or json",
        format));
  }
  if (timed < run.results.size()) {
    console.notice(fmt::format("results with no time are {}: {} of {}",
                               format == "nvbench" ? "marked as skipped" : "left out",
                               run.results.size() - timed, run.results.size()));
  }
  return format == "nvbench" ? write_nvbench(run) : write_gbench(run);
}

std::string export_text(const std::vector<Run>& runs, const std::string& format, Console& console) {
  if (format == "nvbench" || format == "gbench") {
    return export_times(runs, format, console);
  }
  if (format == "phoronix") {
    return write_phoronix(runs);
  }
  if (format == "md") {
    return export_markdown(runs);
  }
  return format == "csv" ? write_csv(runs) : write_json(runs);
}

}  // namespace

int export_command(const ExportOptions& options, Console& console) {
  const Store store(options.store);
  std::vector<Run> runs;
  require_distinct(options.output, store.path());
  Outputs outputs(console);
  outputs.add(options.output.empty() ? "-" : options.output, [&] {
    std::string text = export_text(runs, format_to_export(options), console);
    if (text.size() > largest_result_file) {
      console.notice("this file is too large to import again; export fewer runs to each");
    }
    return text;
  });
  for (const std::string& name : options.runs) {
    for (ResolvedRun& resolved : resolve_runs(store, name)) {
      if (resolved.number == 0) {
        require_distinct(options.output, name);
      }
      if (options.is_anonymous) {
        make_anonymous(resolved.run);
      }
      runs.push_back(std::move(resolved.run));
    }
  }
  outputs.write();
  return exit_fine;
}

}  // namespace peakline::detail

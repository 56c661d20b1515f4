#include "cli/run_ending.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <peakline/error.hpp>

#include "cli/output_file.hpp"
#include "harness/interrupt.hpp"
#include "report/markdown.hpp"
#include "report/terminal.hpp"
#include "results/cluster/judge.hpp"
#include "results/cluster/soak.hpp"
#include "results/formats/csv.hpp"
#include "results/formats/json.hpp"
#include "runtime/backend.hpp"

namespace peakline::detail {
namespace {

ResolvedRun read_reference(const RunOptions& options) {
  std::vector<ResolvedRun> runs = resolve_runs(Store(options.store), options.expect);
  if (runs.size() > 1) {
    throw InvalidArgument(
        fmt::format("--expect: '{}' holds {} runs; import it, and name one of them", options.expect,
                    runs.size()));
  }
  const bool is_soak = options.duration > 0;
  if (std::ranges::none_of(runs[0].run.results, [&](const Result& result) {
        return result.status == Status::ok && (result.mode == soak_mode) == is_soak;
      })) {
    throw InvalidArgument(fmt::format("--expect: {} has no figures from {}", runs[0].name,
                                      is_soak ? "a soak" : "a run without --duration"));
  }
  return std::move(runs[0]);
}

[[noreturn]] void throw_nothing_measured(const Run& run) {
  if (!run.findings.empty()) {
    const Finding& first = run.findings.front();
    throw Error(fmt::format("no rank measured anything; {}{}{}", first.device,
                            first.device.empty() ? "" : ": ", first.text));
  }
  throw InvalidArgument(
      "nothing that was chosen runs on these devices; `peakline list` shows what runs where");
}

}  // namespace

RunEnding::RunEnding(const RunOptions& options, Console& console)
    : options_(&options), console_(&console), outputs_(console, Store(options.store).path()) {
  outputs_.add(options.json, [this] { return write_json({run_}); });
  outputs_.add(options.csv, [this] { return write_csv({run_}); });
  outputs_.add(options.markdown, [this] { return write_markdown(run_); });
  if (!options.expect.empty()) {
    for (const std::string* output : {&options.json, &options.csv, &options.markdown}) {
      require_distinct(*output, options.expect);
    }
    reference_ = read_reference(options);
  }
}

int RunEnding::end(Run run, RunKeeper& keeper) {
  run_ = std::move(run);
  if (run_.interrupted) {
    console_->notice(fmt::format("interrupted; {} results are kept", run_.results.size()));
  } else if (run_.devices.empty()) {
    throw_nothing_measured(run_);
  }
  judge_run(run_, options_->tolerance);
  if (reference_ && !run_.interrupted) {
    judge_against(reference_->run, reference_->name, options_->tolerance, run_);
    // An absent GPU has no result to fail. With `-d cuda:0`, though, the others are not wanted.
    for (const Backend backend : all_backends) {
      if (options_->devices.empty() ||
          std::ranges::count(options_->devices, name_of(backend)) != 0) {
        fail_nodes_short_of_gpus(reference_->run, reference_->name, name_of(backend), run_);
      }
    }
  }
  console_->print(run_.nodes.empty() ? "" : cluster_report(run_, console_->colour()));
  console_->print(findings_report(run_, console_->colour()));
  // An interruption with nothing to show must not replace an earlier file.
  bool is_kept = true;
  if (!run_.devices.empty()) {
    is_kept = keeper.finish(run_);
    outputs_.write();
  }
  throw_if_interrupted();
  if (!is_kept) {
    return exit_bad_usage;
  }

  const bool lost_a_device = std::ranges::any_of(
      run_.devices, [](const DeviceRecord& device) { return !device.error.empty(); });
  const bool fails = lost_a_device || run_.interrupted ||
                     std::ranges::any_of(run_.results, is_finding) ||
                     std::ranges::any_of(run_.findings, &Finding::fails);
  return fails ? exit_finding : exit_fine;
}

}  // namespace peakline::detail

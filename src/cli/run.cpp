#include <fmt/format.h>

#include <algorithm>
#include <peakline/error.hpp>

#include "cli/commands.hpp"
#include "cli/device_choice.hpp"
#include "cli/outputs.hpp"
#include "cli/run_keeper.hpp"
#include "harness/device_run.hpp"
#include "harness/interrupt.hpp"
#include "harness/modules.hpp"
#include "harness/provenance.hpp"
#include "harness/selection.hpp"
#include "harness/workers/supervisor.hpp"
#include "report/markdown.hpp"
#include "report/summary.hpp"
#include "report/terminal.hpp"
#include "results/findings.hpp"
#include "results/formats/csv.hpp"
#include "results/formats/json.hpp"

namespace peakline::detail {
namespace {

/// Passes one device's results on, and shows how far it has got.
class Collector final : public Listener {
 public:
  Collector(DeviceRecord& device, RunKeeper& keeper, Console& console)
      : device_(&device), keeper_(&keeper), console_(&console) {}

  void device_opened(const DeviceRecord& device, std::size_t cases) override {
    *device_ = device;
    cases_ = cases;
  }

  void case_started(std::size_t index, const std::vector<Result>& results) override {
    const Result& first = results.front();
    activity_ = fmt::format("{} {} {}", first.device, first.benchmark, case_label(first.axes));
    console_->show_progress(index, cases_, activity_);
  }

  void step_started(const Step& /*step*/) override {}

  void case_finished(const std::vector<Result>& results) override {
    keeper_->add(*device_, results);
  }

  void device_faulted(const std::string& reason) override {
    console_->notice(activity_ + ": " + reason);
  }

 private:
  DeviceRecord* device_;
  RunKeeper* keeper_;
  Console* console_;
  std::size_t cases_ = 0;
  std::string activity_;
};

/// Adds the device and whatever was measured on it to the run, then prints its table. Returns
/// false if it was interrupted.
bool measure_device(DeviceRecord device, const RunOptions& options, const Catalog& catalog,
                    Console& console, RunKeeper& keeper) {
  const Request request{.device = device.id,
                        .modules = options.modules,
                        .selection = options.selection,
                        .method = options.method,
                        .resumption = {}};
  const std::size_t earlier_results = keeper.results().size();
  bool is_whole = true;
  Collector collector(device, keeper, console);
  try {
    for (std::size_t repeat = 0; repeat < options.repeats; ++repeat) {
      if (options.in_process) {
        run_device(catalog, request, collector);
      } else {
        run_device_in_workers(request, options.timeout, collector);
      }
    }
  } catch (const Interrupted&) {
    is_whole = false;
  } catch (const std::exception& error) {
    device.error = error.what();
    keeper.add(device, {});
  }
  if (keeper.results().size() > earlier_results || !device.error.empty()) {
    console.print(keeper.device_count() == 1 ? "" : "\n");
    console.print(device_report(device, keeper.results(), console.colour()));
  }
  return is_whole;
}

}  // namespace

int run_command(const RunOptions& options, Console& console) {
  Run run;
  Outputs outputs(console, Store(options.store).path());
  outputs.add(options.json, [&] { return write_json({run}); });
  outputs.add(options.csv, [&] { return write_csv({run}); });
  outputs.add(options.markdown, [&] { return write_markdown(run); });

  const LoadedModules loaded = load_modules(options.modules);
  for (const auto& notices : {loaded.notices, choose(loaded.catalog, options.selection).notices}) {
    for (const std::string& notice : notices) {
      console.notice(notice);
    }
  }
  const std::vector<DeviceRecord> devices = choose_devices(options, console);

  RunKeeper keeper(start_run(options.label), options, console);
  note_interrupts();
  const bool is_whole = std::ranges::all_of(devices, [&](const DeviceRecord& device) {
    return measure_device(device, options, loaded.catalog, console, keeper);
  });
  run = keeper.run();
  run.interrupted = !is_whole;
  if (run.interrupted) {
    console.notice(fmt::format("interrupted; {} results are kept", run.results.size()));
  } else if (run.devices.empty()) {
    throw InvalidArgument(
        "nothing that was chosen runs on these devices; `peakline list` shows what runs where");
  }
  run.findings = examine_devices(run);
  console.print(findings_report(run, console.colour()));
  // An interruption with nothing to show must not replace an earlier file.
  bool is_kept = true;
  if (!run.devices.empty()) {
    is_kept = keeper.finish(run);
    outputs.write();
  }
  throw_if_interrupted();
  if (!is_kept) {
    return exit_bad_usage;
  }

  const bool lost_a_device = std::ranges::any_of(
      run.devices, [](const DeviceRecord& device) { return !device.error.empty(); });
  const bool fails = lost_a_device || std::ranges::any_of(run.results, is_finding) ||
                     std::ranges::any_of(run.findings, &Finding::fails);
  return fails ? exit_finding : exit_fine;
}

}  // namespace peakline::detail

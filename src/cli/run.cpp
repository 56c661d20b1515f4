#include <utility>

#include "cli/commands.hpp"
#include "cli/device_choice.hpp"
#include "cli/run_cluster.hpp"
#include "cli/run_devices.hpp"
#include "cli/run_ending.hpp"
#include "cli/run_keeper.hpp"
#include "harness/interrupt.hpp"
#include "harness/modules.hpp"
#include "harness/provenance.hpp"
#include "harness/selection.hpp"
#include "report/terminal.hpp"

namespace peakline::detail {
namespace {

/// Saves each case as it ends, and prints each device's table.
class LocalRecipient final : public Recipient {
 public:
  LocalRecipient(RunKeeper& keeper, Console& console) : keeper_(&keeper), console_(&console) {}

  void add(const DeviceRecord& device, const std::vector<Result>& results) override {
    keeper_->add(device, results);
  }

  void device_finished(const DeviceRecord& device) override {
    console_->print(std::exchange(has_printed_, true) ? "\n" : "");
    console_->print(device_report(device, keeper_->results(), console_->colour()));
  }

 private:
  RunKeeper* keeper_;
  Console* console_;
  bool has_printed_ = false;
};

int run_alone(const RunOptions& options, const Catalog& catalog, Console& console) {
  RunEnding ending(options, console);
  std::vector<Assignment> assignments;
  for (const DeviceRecord& device : choose_devices(options, console)) {
    assignments.push_back({.device = device, .id = device.id, .round = 0, .cpus = {}});
  }
  RunKeeper keeper(start_run(options.label), options, console);
  note_interrupts();
  LocalRecipient recipient(keeper, console);
  const bool is_whole = measure_devices(assignments, options, catalog, recipient, console);
  Run run = keeper.run();
  run.interrupted = !is_whole;
  return ending.end(std::move(run), keeper);
}

}  // namespace

int run_command(const RunOptions& options, Console& console) {
  const std::optional<Launch> launch = options.cluster == "off" ? std::nullopt : find_launch();
  if (launch && launch->rank != 0) {
    console.hush();
  }
  const LoadedModules loaded = load_modules(options.modules);
  for (const auto& notices : {loaded.notices, choose(loaded.catalog, options.selection).notices}) {
    for (const std::string& notice : notices) {
      console.notice(notice);
    }
  }
  return launch ? run_as_rank(*launch, options, loaded.catalog, console)
                : run_alone(options, loaded.catalog, console);
}

}  // namespace peakline::detail

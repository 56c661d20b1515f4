#include <fmt/format.h>

#include <algorithm>
#include <peakline/error.hpp>

#include "cli/commands.hpp"
#include "cli/device_choice.hpp"
#include "cli/outputs.hpp"
#include "cli/tune_view.hpp"
#include "cli/tuning_keeper.hpp"
#include "harness/interrupt.hpp"
#include "harness/modules.hpp"
#include "harness/selection.hpp"
#include "harness/tuning/tune_device.hpp"
#include "harness/workers/supervisor.hpp"
#include "report/summary.hpp"
#include "tuning/tuning_file.hpp"

namespace peakline::detail {
namespace {

/// Saves each case as it finishes, so that an interruption loses none.
class TuningCollector final : public Listener {
 public:
  /// With no keeper, nothing is saved.
  TuningCollector(TunedDevice& tuned, const TuningKeeper* keeper, Console& console)
      : tuned_(&tuned), keeper_(keeper), console_(&console) {}

  void device_opened(const DeviceRecord& /*device*/, std::size_t cases) override { cases_ = cases; }

  void case_started(std::size_t index, const std::vector<Result>& results) override {
    const Result& first = results.front();
    console_->show_progress(
        index, cases_,
        fmt::format("{} {} {}", first.device, first.benchmark, case_label(first.axes)));
  }

  void step_started(const Step& /*step*/) override {}
  void device_faulted(const std::string& reason) override { console_->notice(reason); }

  void case_finished(const std::vector<Result>& results) override {
    if (results.empty()) {
      return;
    }
    const TunedCase& tuned = tuned_->cases.emplace_back(unpack(results));
    if (keeper_ != nullptr && tuned.is_settled()) {
      keeper_->save(tuned, *console_);
      tuned_->file = keeper_->path();
    }
  }

 private:
  TunedDevice* tuned_;
  const TuningKeeper* keeper_;
  Console* console_;
  std::size_t cases_ = 0;
};

void require_something_tunable(const TuneOptions& options, Console& console) {
  const LoadedModules loaded = load_modules(options.run.modules);
  const Choice choice = choose(loaded.catalog, options.run.selection);
  if (std::ranges::none_of(choice.benchmarks,
                           [](const auto& chosen) { return is_tunable(*chosen.benchmark); })) {
    throw InvalidArgument("no chosen benchmark has launch shapes or a tunable axis");
  }
  for (const std::string& notice : choice.notices) {
    console.notice(notice);
  }
}

/// Like devices share a file, so the first of them stands for all.
std::vector<DeviceRecord> distinct_devices(const TuneOptions& options, Console& console) {
  std::vector<DeviceRecord> devices;
  for (const DeviceRecord& device : choose_devices(options.run, console)) {
    const auto twin = std::ranges::find_if(devices, [&](const DeviceRecord& other) {
      return TuningKeeper({}, other).path() == TuningKeeper({}, device).path();
    });
    if (twin == devices.end()) {
      devices.push_back(device);
    } else {
      console.notice(fmt::format("{} is like {}, and shares its shapes", device.id, twin->id));
    }
  }
  return devices;
}

TunedDevice tune_in_workers(const DeviceRecord& device, const TuneOptions& options,
                            Console& console) {
  TunedDevice tuned{.device = device, .cases = {}, .file = {}};
  const TuningKeeper keeper(tuning_folder(), device);
  TuningCollector collector(tuned, options.no_save ? nullptr : &keeper, console);
  Request request;
  request.device = device.id;
  request.modules = options.run.modules;
  request.selection = options.run.selection;
  request.method = options.run.method;
  request.tunes = true;
  try {
    run_device_in_workers(request, options.run.timeout, collector);
  } catch (const Interrupted&) {
    console.notice("interrupted; the finished cases are kept");
  } catch (const std::exception& error) {
    tuned.device.error = error.what();
  }
  return tuned;
}

/// A shape that cannot be launched is only left out, but one that gives a wrong output is a bug.
bool has_finding(const TunedDevice& tuned) {
  return !tuned.device.error.empty() || std::ranges::any_of(tuned.cases, [](const TunedCase& each) {
    return is_finding(each.best) || each.built_in.status == Status::wrong ||
           std::ranges::count(each.rejected, Status::wrong, &Result::status) != 0;
  });
}

}  // namespace

int tune_command(const TuneOptions& options, Console& console) {
  std::vector<TunedDevice> done;
  Outputs outputs(console);
  outputs.add(options.run.json, [&] { return tuning_json(done); });
  require_something_tunable(options, console);
  if (!options.no_save && tuning_folder().empty()) {
    throw InvalidArgument(
        "PEAKLINE_TUNING is off, so nothing can be saved; unset it or add --no-save");
  }
  const std::vector<DeviceRecord> devices = distinct_devices(options, console);
  for (const DeviceRecord& device : devices) {
    if (!options.no_save) {
      TuningKeeper(tuning_folder(), device).require_writable();
    }
  }

  note_interrupts();
  for (auto device = devices.begin(); device != devices.end() && !is_interrupted(); ++device) {
    TunedDevice tuned = tune_in_workers(*device, options, console);
    if (!tuned.cases.empty() || !tuned.device.error.empty()) {
      console.print((done.empty() ? "" : "\n") + tuning_report(tuned, console.colour()));
      done.push_back(std::move(tuned));
    }
  }
  if (done.empty()) {
    throw_if_interrupted();
    throw InvalidArgument(
        "the chosen cases have no shapes to choose on these devices; sums of floats never do");
  }
  outputs.write();
  throw_if_interrupted();
  return std::ranges::any_of(done, has_finding) ? exit_finding : exit_fine;
}

}  // namespace peakline::detail

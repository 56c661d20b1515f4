#include "cli/run_devices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <future>
#include <mutex>

#include "cluster/cpus.hpp"
#include "harness/device_run.hpp"
#include "harness/interrupt.hpp"
#include "harness/workers/supervisor.hpp"
#include "results/labels.hpp"

namespace peakline::detail {
namespace {

/// What the devices of a run share.
struct Supervision {
  const RunOptions* options;
  const Catalog* catalog;
  Recipient* recipient;
  Console* console;
  std::mutex mutex;  ///< over the recipient and the console
};

/// Measures one device, passes its results on, and shows how far it has got.
class Collector final : public Listener {
 public:
  Collector(Assignment assignment, Supervision& shared)
      : assignment_(std::move(assignment)), shared_(&shared), device_(assignment_.device) {
    device_.id = assignment_.id;
  }

  /// Returns false if it was interrupted.
  bool measure(Request request) {
    request.device = assignment_.device.id;
    const CpuConfinement confinement(assignment_.cpus);
    const RunOptions& options = *shared_->options;
    try {
      for (repeat_ = 0; repeat_ < options.repeats; ++repeat_) {
        if (options.in_process) {
          run_device(*shared_->catalog, request, *this);
        } else {
          run_device_in_workers(request, options.timeout, *this);
        }
      }
    } catch (const Interrupted&) {
      return false;
    } catch (const std::exception& error) {
      device_.error = error.what();
      case_finished({});
    }
    return true;
  }

  void finish() const {
    if (has_added_) {
      shared_->recipient->device_finished(device_);
    }
  }

  void device_opened(const DeviceRecord& device, std::size_t cases) override {
    device_.facts = device.facts;
    cases_ = cases;
  }

  void case_started(std::size_t index, const std::vector<Result>& results) override {
    const Result& first = results.front();
    activity_ =
        fmt::format("{} {} {}", assignment_.device.id, first.benchmark, case_label(first.axes));
    const std::scoped_lock lock(shared_->mutex);
    shared_->console->show_progress(index % cases_, cases_, activity_);
    shared_->recipient->note(activity_);
  }

  void gate_reached(std::size_t point) override {
    shared_->recipient->wait_at({assignment_.round, repeat_, point});
  }

  void step_started(const Step& /*step*/) override {}

  void case_finished(const std::vector<Result>& results) override {
    std::vector<Result> named = results;
    for (Result& result : named) {
      result.device = device_.id;
    }
    has_added_ = true;
    const std::scoped_lock lock(shared_->mutex);
    shared_->recipient->add(device_, named);
  }

  void device_faulted(const std::string& reason) override {
    const std::scoped_lock lock(shared_->mutex);
    shared_->console->notice(activity_ + ": " + reason);
  }

 private:
  Assignment assignment_;
  Supervision* shared_;
  DeviceRecord device_;
  std::size_t cases_ = 1;
  std::size_t repeat_ = 0;
  bool has_added_ = false;
  std::string activity_;
};

/// Arithmetic, memory and the matrix units; but a user's program has benchmarks of its own.
std::vector<std::string> default_soak(const Catalog& catalog) {
  std::vector<std::string> names{"peak.fma", "peak.triad", "peak.gemm"};
  std::erase_if(names, [&](const std::string& name) {
    const BenchmarkSpec* benchmark = catalog.find(name);
    return benchmark == nullptr || !benchmark->runs_by_default;
  });
  return names;
}

bool soak_devices(const std::vector<Assignment>& assignments, Request request,
                  Supervision& shared) {
  try {
    shared.recipient->wait_at({});
  } catch (const Interrupted&) {
    return false;
  }
  if (request.selection.patterns.empty()) {
    request.selection.patterns = default_soak(*shared.catalog);
  }
  request.soak = Soak::from_now(shared.options->duration);
  std::deque<Collector> collectors;
  std::vector<std::future<bool>> outcomes;
  for (const Assignment& assignment : for_soak(assignments, allowed_cpus())) {
    outcomes.push_back(std::async(std::launch::async, &Collector::measure,
                                  &collectors.emplace_back(assignment, shared), request));
  }
  const auto whole =
      std::ranges::count_if(outcomes, [](std::future<bool>& outcome) { return outcome.get(); });
  std::ranges::for_each(collectors, &Collector::finish);
  return whole == std::ssize(outcomes);
}

}  // namespace

bool measure_devices(const std::vector<Assignment>& assignments, const RunOptions& options,
                     const Catalog& catalog, Recipient& recipient, Console& console) {
  Supervision shared{.options = &options,
                     .catalog = &catalog,
                     .recipient = &recipient,
                     .console = &console,
                     .mutex = {}};
  Request request;
  request.modules = options.modules;
  request.selection = options.selection;
  request.method = options.method;
  if (options.duration > 0) {
    return soak_devices(assignments, request, shared);
  }
  request.waits_at_gates = recipient.has_company();
  return std::ranges::all_of(assignments, [&](const Assignment& assignment) {
    Collector collector(assignment, shared);
    const bool is_whole = collector.measure(request);
    collector.finish();
    return is_whole;
  });
}

}  // namespace peakline::detail

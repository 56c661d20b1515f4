#include "harness/workers/worker.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "harness/device_run.hpp"
#include "harness/modules.hpp"
#include "harness/tuning/tune_device.hpp"
#include "harness/workers/messages.hpp"
#include "harness/workers/process.hpp"
#include "support/files.hpp"

namespace peakline::detail {
namespace {

void send(const Json& message) {
  if (!write_all(worker_descriptor, to_line(message))) {
    _exit(1);  // the supervisor has gone
  }
}

class Reporter final : public Listener {
 public:
  void device_opened(const DeviceRecord& device, std::size_t cases) override {
    send({{"event", "opened"}, {"device", device}, {"cases", cases}});
  }

  void case_started(std::size_t index, const std::vector<Result>& results) override {
    send({{"event", "case"}, {"index", index}, {"results", results}});
  }

  void step_started(const Step& step) override {
    send({{"event", "step"},
          {"implementation", step.implementation},
          {"is_for_limit", step.is_for_limit}});
  }

  void case_finished(const std::vector<Result>& results) override {
    send({{"event", "results"}, {"results", results}});
  }

  void gate_reached(std::size_t point) override {
    send({{"event", "gate"}, {"point", point}});
    char go = 0;
    if (TEMP_FAILURE_RETRY(read(worker_descriptor, &go, 1)) != 1) {
      _exit(1);
    }
  }

  /// Only a new process gets a sound context.
  void device_faulted(const std::string& reason) override {
    static_cast<void>(std::fflush(nullptr));
    send({{"event", "fault"}, {"reason", reason}});
    _exit(1);
  }
};

void perform(const Json& task) {
  if (task.contains("find")) {
    const FoundDevices found = find_device_records(task.at("find"));
    send({{"event", "found"}, {"devices", found.devices}, {"why_none", found.why_none}});
    return;
  }
  const Request request = request_from_json(task);
  Reporter reporter;
  const LoadedModules loaded = load_modules(request.modules);
  if (request.tunes) {
    tune_device(loaded.catalog, request, reporter);
  } else {
    run_device(loaded.catalog, request, reporter);
  }
  send({{"event", "done"}});
}

}  // namespace

int worker_main(std::string_view task) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  fcntl(worker_descriptor, F_SETFD, FD_CLOEXEC);  // drivers start compilers of their own
  try {
    perform(Json::parse(task));
    return 0;
  } catch (const std::exception& error) {
    send({{"event", "fault"}, {"reason", error.what()}});
    return 1;
  }
}

}  // namespace peakline::detail

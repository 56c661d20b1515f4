#include "harness/workers/supervisor.hpp"

#include <nlohmann/json.hpp>
#include <optional>
#include <peakline/error.hpp>

#include "harness/workers/process.hpp"
#include "runtime/cpu/threads.hpp"

namespace peakline::detail {
namespace {

/// Where a worker was when it was last heard from.
struct Position {
  std::vector<Result> open_case;  ///< empty between cases
  Step step;
};

void move_past_case(Resumption& resumption) {
  ++resumption.first_case;
  resumption.failures.clear();
}

/// Passes a worker's messages on. Returns why it died, or nothing if it finished.
std::optional<std::string> follow(Request& request, double patience, Listener& listener,
                                  Position& position) {
  WorkerProcess worker(to_line(request_to_json(request)));
  while (const std::optional<std::string> line = worker.read_line(patience)) {
    const Json message = Json::parse(*line, nullptr, false);
    const std::string event = message.is_object() ? message.value("event", "") : "";
    if (event == "opened") {
      listener.device_opened(message.at("device"), message.at("cases"));
    } else if (event == "case") {
      position = {.open_case = message.at("results").get<std::vector<Result>>(), .step = {}};
      request.resumption.first_case = message.at("index");  // a soak passes over some
      listener.case_started(message.at("index"), position.open_case);
    } else if (event == "step") {
      position.step = {.implementation = message.at("implementation"),
                       .is_for_limit = message.at("is_for_limit")};
      listener.step_started(position.step);
    } else if (event == "gate") {
      listener.gate_reached(message.at("point"));
      worker.let_pass();
    } else if (event == "results") {
      position = {};
      move_past_case(request.resumption);
      listener.case_finished(message.at("results").get<std::vector<Result>>());
    } else if (event == "done") {
      worker.wait_briefly();
      return std::nullopt;
    } else {
      return event == "fault" ? message.at("reason").get<std::string>()
                              : "its process wrote over the results pipe";
    }
  }
  return worker.why_silent();
}

}  // namespace

FoundDevices find_devices_in_worker(Backend backend, double patience) {
  unbind_first_thread();  // a supervisor's first worker is one of these
  WorkerProcess worker(to_line({{"find", backend}}));
  const std::optional<std::string> line = worker.read_line(patience);
  const Json message = Json::parse(line.value_or(""), nullptr, false);
  if (!message.contains("devices")) {
    return {.devices = {},
            .why_none = "the driver is broken: " + line.value_or(worker.why_silent())};
  }
  return {.devices = message.at("devices").get<std::vector<DeviceRecord>>(),
          .why_none = message.at("why_none")};
}

void run_device_in_workers(Request request, double patience, Listener& listener) {
  Resumption& resumption = request.resumption;
  while (true) {
    Position position;
    const std::optional<std::string> death = follow(request, patience, listener, position);
    if (!death) {
      return;
    }
    if (position.open_case.empty()) {
      throw Error(*death);
    }
    if (position.step.is_for_limit) {
      listener.device_faulted("while a peak was measured, " + *death + "; going on without limits");
      resumption.with_limits = false;
    } else if (!position.step.implementation.empty()) {
      resumption.failures[position.step.implementation] = *death;
    } else {
      for (Result& result : position.open_case) {
        reject(result, Status::failed, "in the case's set-up, " + *death);
      }
      listener.case_finished(position.open_case);
      move_past_case(resumption);
    }
  }
}

}  // namespace peakline::detail

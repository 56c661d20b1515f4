#pragma once

// What a supervisor and its workers say to each other. Both are the same program, so the format
// needs no version: a task is one JSON argument, and each message one line of JSON.

#include <peakline/device.hpp>
#include <string>
#include <vector>

#include "harness/request.hpp"
#include "results/formats/json.hpp"

namespace peakline::detail {

/// One back end's devices, as a worker found them.
struct FoundDevices {
  std::vector<DeviceRecord> devices;
  std::string why_none;
};

[[nodiscard]] FoundDevices find_device_records(Backend backend);

[[nodiscard]] Json request_to_json(const Request& request);
[[nodiscard]] Request request_from_json(const Json& json);

}  // namespace peakline::detail

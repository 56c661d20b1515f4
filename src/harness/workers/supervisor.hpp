#pragma once

// Work that is done in worker processes, so that no driver or kernel can take this one down.
// `patience` is how many seconds a worker may go without progress.

#include "harness/listener.hpp"
#include "harness/request.hpp"
#include "harness/workers/messages.hpp"

namespace peakline::detail {

[[nodiscard]] FoundDevices find_devices_in_worker(Backend backend, double patience);

/// Like `run_device`. When a worker crashes, faults or hangs, the step that it was in fails with
/// that reason and a new worker goes on from there. Throws Error if one dies outside any case.
void run_device_in_workers(Request request, double patience, Listener& listener);

}  // namespace peakline::detail

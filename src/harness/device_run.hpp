#pragma once

#include "harness/catalog.hpp"
#include "harness/listener.hpp"
#include "harness/request.hpp"

namespace peakline::detail {

/// Measures the request's cases in this process. Throws Error if the device cannot be opened,
/// and Interrupted.
void run_device(const Catalog& catalog, const Request& request, Listener& listener);

}  // namespace peakline::detail

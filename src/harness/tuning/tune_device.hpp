#pragma once

#include "harness/catalog.hpp"
#include "harness/listener.hpp"
#include "harness/request.hpp"

namespace peakline::detail {

/// It tunes one of the library's kernels, or has a tunable axis.
[[nodiscard]] bool is_tunable(const BenchmarkSpec& benchmark);

/// `run_device` for `tune`. A case finishes with a packed TunedCase, or with no results if it had
/// nothing to tune.
void tune_device(const Catalog& catalog, const Request& request, Listener& listener);

}  // namespace peakline::detail

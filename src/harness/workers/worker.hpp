#pragma once

#include <string_view>

namespace peakline::detail {

/// The whole life of a worker process; returns its exit status.
[[nodiscard]] int worker_main(std::string_view task);

}  // namespace peakline::detail

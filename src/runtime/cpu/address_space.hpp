#pragma once

#include "runtime/backend.hpp"

namespace peakline::detail {

/// Null if the process may not have that many addresses.
[[nodiscard]] std::shared_ptr<AddressSpace> reserve_host_addresses(const DeviceInfo& device,
                                                                   std::size_t bytes);

}  // namespace peakline::detail

#pragma once

#include "runtime/backend.hpp"

namespace peakline::detail {

/// Null if the GPU or its driver has no virtual memory management.
[[nodiscard]] std::shared_ptr<AddressSpace> reserve_gpu_addresses(const DeviceInfo& device,
                                                                  int ordinal, std::size_t bytes);

/// Says how much the current GPU has free.
[[noreturn]] void throw_gpu_out_of_memory(const DeviceInfo& device, std::size_t wanted_bytes);

}  // namespace peakline::detail

#pragma once

// Which rank measures which device, and when.

#include <cstddef>
#include <string>
#include <vector>

#include "results/record.hpp"

namespace peakline::detail {

/// What a rank could measure. One that was never heard from has no devices.
struct Offer {
  std::string host;
  std::vector<DeviceRecord> devices;
  std::vector<unsigned> cpus;
};

struct Assignment {
  DeviceRecord device;         ///< as its rank knows it
  std::string id;              ///< as the run knows it
  std::size_t round = 0;       ///< the devices of one round are measured together
  std::vector<unsigned> cpus;  ///< its share, if it is a CPU that is shared
};

/// By rank, in the order of their rounds. A GPU goes to one of the ranks that see it, through all
/// its back ends. Ranks that were given the same CPUs get equal shares of them.
[[nodiscard]] std::vector<std::vector<Assignment>> assign_devices(const std::vector<Offer>& offers);

/// What can be loaded at once: each piece of hardware through its first back end. If the CPU is
/// loaded too, the GPUs' workers get a quarter of it to themselves, or one thread each.
[[nodiscard]] std::vector<Assignment> for_soak(std::vector<Assignment> assignments,
                                               const std::vector<unsigned>& allowed);

}  // namespace peakline::detail

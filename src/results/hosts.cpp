#include "results/hosts.hpp"

#include <algorithm>

namespace peakline::detail {

bool have_unlike_hosts(const Run& a, const Run& b) {
  const auto is_anonymous = [](const Run& run) { return find(run.system, "host") == nullptr; };
  const Value* cpu = find(a.system, "cpu");
  const Value* other_cpu = find(b.system, "cpu");
  return is_anonymous(a) != is_anonymous(b) ||
         (cpu != nullptr && other_cpu != nullptr && *cpu != *other_cpu);
}

bool depends_on_host(const DeviceRecord& device, const Result& result) {
  const Value* clock = find(result.counters, "clock");
  return device.kind == "gpu" &&
         (result.benchmark == "peak.transfer" || result.benchmark == "peak.host_triad" ||
          std::ranges::count(result.flags, flag::synchronises) != 0 ||
          (clock != nullptr && *clock == Value("host")));
}

}  // namespace peakline::detail

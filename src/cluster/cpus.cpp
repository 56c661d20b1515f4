#include "cluster/cpus.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "support/files.hpp"

namespace peakline::detail {
namespace {

void confine_to(const std::vector<unsigned>& cpus) {
  cpu_set_t set;
  CPU_ZERO(&set);
  for (const unsigned cpu : cpus) {
    CPU_SET(cpu, &set);
  }
  if (!cpus.empty()) {
    sched_setaffinity(0, sizeof set, &set);
  }
}

}  // namespace

std::vector<unsigned> allowed_cpus() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
    return {};
  }
  std::vector<unsigned> cpus;
  std::map<unsigned, unsigned long> first_sibling;
  for (unsigned cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &allowed)) {
      const std::string siblings = read_trimmed(
          fmt::format("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", cpu));
      first_sibling[cpu] = siblings.empty() ? cpu : std::strtoul(siblings.c_str(), nullptr, 10);
      cpus.push_back(cpu);
    }
  }
  std::ranges::stable_sort(cpus, {}, [&](unsigned cpu) { return first_sibling[cpu]; });
  return cpus;
}

CpuConfinement::CpuConfinement(const std::vector<unsigned>& cpus) {
  if (!cpus.empty()) {
    before_ = allowed_cpus();
    confine_to(cpus);
  }
}

CpuConfinement::~CpuConfinement() { confine_to(before_); }

}  // namespace peakline::detail

#include "runtime/cpu/host_memory.hpp"

#include <unistd.h>

#include <algorithm>

#include "runtime/cpu/control_group.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace peakline::detail {

std::size_t installed_memory() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) *
         static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

std::size_t usable_memory() {
  const std::size_t installed = installed_memory();
  return std::min(installed, ControlGroup().memory_limit().value_or(installed));
}

std::size_t available_memory() {
  const std::string field = find_field(read_trimmed("/proc/meminfo"), "MemAvailable");
  const auto kibibytes = parse_number<std::size_t>(split(field, ' ').front());
  const std::size_t free = kibibytes ? *kibibytes * 1024 : installed_memory();
  constexpr std::size_t reserve_share = 16;  // for page tables and the rest of the process
  const std::size_t left = std::min(free, ControlGroup().memory_left().value_or(free));
  return left - left / reserve_share;
}

}  // namespace peakline::detail

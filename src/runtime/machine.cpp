#include "runtime/machine.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/utsname.h>

#include <peakline/cpu.hpp>

#include "runtime/build.hpp"
#include "runtime/cpu/host_memory.hpp"
#include "runtime/cpu/topology.hpp"
#include "support/files.hpp"
#include "support/sysfs.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace peakline::detail {
namespace {

std::string describe_caches() {
  std::vector<std::string> levels;
  for (const CacheLevel& level : topology().caches) {
    levels.push_back(fmt::format("{} {} x {}", level.name, level.instances,
                                 format_bytes(static_cast<double>(level.bytes_each))));
  }
  return fmt::format("{}", fmt::join(levels, ", "));
}

std::string firmware_fields(const char* first, const char* second) {
  const std::filesystem::path folder = "/sys/class/dmi/id";
  return std::string(trim(read_trimmed(folder / first) + ' ' + read_trimmed(folder / second)));
}

std::string operating_system() {
  std::string name = find_field(read_trimmed("/etc/os-release"), "PRETTY_NAME");
  std::erase(name, '"');
  return name;
}

/// The kernel shows the choice in force in brackets: "always [madvise] never".
std::string huge_page_mode() {
  const std::string choices = read_trimmed("/sys/kernel/mm/transparent_hugepage/enabled");
  return std::string(split(split(choices, '[').back(), ']').front());
}

}  // namespace

std::vector<std::pair<std::string, std::string>> describe_machine() {
  utsname kernel{};
  uname(&kernel);
  const Topology& machine = topology();
  const std::filesystem::path cpufreq = sysfs_root() / "devices/system/cpu/cpu0/cpufreq";
  std::vector<std::pair<std::string, std::string>> facts{
      {"host", kernel.nodename},
      {"cpu", machine.cpu_name},
      {"cpu_layout",
       fmt::format("packages {}, cores {}, threads {}, NUMA nodes {}", machine.packages,
                   machine.cores, machine.hardware_threads, machine.numa_nodes)},
      {"threads_used", std::to_string(cpu::thread_count())},
      {"caches", describe_caches()},
      {"governor", read_trimmed(cpufreq / "scaling_governor")},
      {"energy_preference", read_trimmed(cpufreq / "energy_performance_preference")},
      {"board", firmware_fields("board_vendor", "board_name")},
      {"product", firmware_fields("sys_vendor", "product_name")},
      {"bios", firmware_fields("bios_vendor", "bios_version")},
      {"memory", format_bytes(static_cast<double>(installed_memory()))},
      {"huge_pages", huge_page_mode()},
      {"os", operating_system()},
      {"kernel", fmt::format("{} {} {}", kernel.sysname, kernel.release, kernel.machine)},
      {"compiler", std::string(build_compiler)},
      {"compiler_flags", std::string(build_flags)},
      {"cuda_compiler", std::string(build_cuda_compiler)},
  };
  std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
  return facts;
}

}  // namespace peakline::detail

#include <sys/mman.h>

#include <cstdlib>
#include <peakline/allocator.hpp>
#include <peakline/cpu.hpp>
#include <peakline/error.hpp>

#include "runtime/backend.hpp"
#include "runtime/cpu/address_space.hpp"
#include "runtime/cpu/host_memory.hpp"
#include "runtime/cpu/stream.hpp"
#include "runtime/cpu/topology.hpp"
#include "runtime/cpu/vector_unit.hpp"
#include "support/files.hpp"

namespace peakline::detail {
namespace {

constexpr std::size_t page = 4096;
constexpr std::size_t huge_page = std::size_t{2} << 20U;

/// Linux puts a page beside the thread that first writes it.
void touch_in_shares(void* memory, std::size_t bytes) {
  cpu::parallel_for(bytes / page, [&](std::size_t first, std::size_t last) {
    for (std::size_t index = first; index < last; ++index) {
      static_cast<volatile char*>(memory)[index * page] = 0;
    }
  });
}

class CpuDevice final : public DeviceImpl {
 public:
  using DeviceImpl::DeviceImpl;

  std::shared_ptr<void> allocate(std::size_t bytes) override {
    const bool large = bytes >= huge_page;
    void* memory = nullptr;
    // Linux grants more than it has, and kills the process when the pages are touched.
    if ((large && bytes > available_memory()) ||
        posix_memalign(&memory, large ? huge_page : Allocator::alignment, bytes) != 0) {
      throw_out_of_memory(info(), static_cast<double>(bytes), available_memory());
    }
    std::shared_ptr<void> owner(memory, std::free);
    if (large) {
      madvise(memory, bytes / page * page, MADV_HUGEPAGE);
      touch_in_shares(memory, bytes);
    }
    return owner;
  }

  std::shared_ptr<AddressSpace> reserve_addresses(std::size_t bytes) override {
    return reserve_host_addresses(info(), bytes);
  }

  std::unique_ptr<StreamImpl> create_stream() override {
    return std::make_unique<CpuStream>(*this);
  }

  std::unique_ptr<StreamImpl> borrow_stream(void* /*native*/) override {
    throw InvalidArgument("the CPU has no native streams to borrow; use Stream(device)");
  }
};

std::vector<DeviceInfo> find_cpu() {
  const Topology& machine = topology();
  const VectorUnit unit = vector_unit();
  DeviceInfo info;
  info.id = "cpu";
  info.backend = Backend::cpu;
  info.is_cpu = true;
  info.name = machine.cpu_name;
  info.architecture = unit.name;
  info.compute_units = cpu::thread_count();
  info.vector_bytes = unit.bytes;
  info.memory_bytes = usable_memory();
  info.largest_buffer_bytes = info.memory_bytes;
  info.cache_bytes = machine.caches.empty() ? 0 : machine.caches.back().reachable_bytes;
  const auto kilohertz = read_integer("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq");
  info.boost_clock_hz = 1e3 * static_cast<double>(kilohertz.value_or(0));
  info.has_f64 = true;
  return {info};
}

}  // namespace

Driver cpu_driver() {
  return {.find = find_cpu,
          .open = [](const DeviceInfo& info, std::size_t) -> std::unique_ptr<DeviceImpl> {
            return std::make_unique<CpuDevice>(info);
          }};
}

}  // namespace peakline::detail

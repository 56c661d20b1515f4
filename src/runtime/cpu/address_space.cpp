#include "runtime/cpu/address_space.hpp"

#include <sys/mman.h>

#include "runtime/cpu/host_memory.hpp"

namespace peakline::detail {
namespace {

class HostAddressSpace final : public AddressSpace {
 public:
  /// `mapping` has a page to spare, so that `base` can lie where a huge page can.
  HostAddressSpace(const DeviceInfo& device, void* mapping, void* base, std::size_t size)
      : AddressSpace(base, size), device_(&device), mapping_(mapping) {}
  ~HostAddressSpace() override { munmap(mapping_, size() + page); }

  std::shared_ptr<void> back(std::size_t offset, std::size_t bytes) override {
    void* start = static_cast<std::byte*>(base()) + offset;
    if (const std::size_t available = available_memory();
        bytes > available || mprotect(start, bytes, PROT_READ | PROT_WRITE) != 0) {
      throw_out_of_memory(*device_, static_cast<double>(bytes), available);
    }
    return {start, [space = shared_from_this(), bytes](void* used) {
              madvise(used, bytes, MADV_DONTNEED);
              mprotect(used, bytes, PROT_NONE);
            }};
  }

 private:
  const DeviceInfo* device_;
  void* mapping_;
};

}  // namespace

std::shared_ptr<AddressSpace> reserve_host_addresses(const DeviceInfo& device, std::size_t bytes) {
  std::size_t mapped = bytes + AddressSpace::page;
  void* mapping = mmap(nullptr, mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) {
    return nullptr;
  }
  madvise(mapping, mapped, MADV_HUGEPAGE);
  void* base = mapping;
  std::align(AddressSpace::page, bytes, base, mapped);
  return std::make_shared<HostAddressSpace>(device, mapping, base, bytes);
}

}  // namespace peakline::detail

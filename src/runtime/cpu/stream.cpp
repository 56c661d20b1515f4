#include "runtime/cpu/stream.hpp"

#include <algorithm>
#include <cstring>
#include <peakline/cpu.hpp>

#include "support/arithmetic.hpp"

namespace peakline::detail {
namespace {

/// Calls `body(offset, size)` for each thread's share of `bytes`.
template <class Body>
void for_each_share(std::size_t bytes, Body body) {
  constexpr std::size_t least_share = std::size_t{256} << 10U;  // worth waking a thread for
  cpu::parallel_for(divide_up(bytes, least_share), [&](std::size_t first, std::size_t last) {
    body(first * least_share, std::min(last * least_share, bytes) - first * least_share);
  });
}

void copy_in_parallel(const void* from, void* to, std::size_t bytes) {
  for_each_share(bytes, [&](std::size_t offset, std::size_t size) {
    std::memcpy(static_cast<char*>(to) + offset, static_cast<const char*>(from) + offset, size);
  });
}

}  // namespace

void CpuStream::upload(const void* from, const Bytes& to) {
  copy_in_parallel(from, address_of(to), to.size);
}

void CpuStream::download(const Bytes& from, void* to) {
  copy_in_parallel(address_of(from), to, from.size);
}

void CpuStream::copy(const Bytes& from, const Bytes& to) {
  copy_in_parallel(address_of(from), address_of(to), to.size);
}

void CpuStream::fill(const Bytes& to, std::uint8_t value) {
  for_each_share(to.size, [&](std::size_t offset, std::size_t size) {
    std::memset(static_cast<char*>(address_of(to)) + offset, value, size);
  });
}

}  // namespace peakline::detail

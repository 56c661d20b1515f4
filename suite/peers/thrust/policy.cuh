#pragma once

#include <thrust/execution_policy.h>
#include <thrust/version.h>

#include <cstddef>
#include <map>
#include <peakline/cuda/runtime.cuh>

#include "peers/peer.hpp"

namespace peakline::suite {

[[nodiscard]] inline Implementation thrust_peer() {
  return peer("thrust", Backend::cuda,
              dotted(THRUST_MAJOR_VERSION, THRUST_MINOR_VERSION, THRUST_SUBMINOR_VERSION));
}

/// Keeps the temporary storage that Thrust asks for while it warms up, so no timed call allocates.
class KeepingAllocator {
 public:
  using value_type = char;

  explicit KeepingAllocator(const Case& setup) : setup_(setup) {}

  char* allocate(std::ptrdiff_t bytes) {
    const auto size = static_cast<std::size_t>(bytes);
    auto kept = free_.extract(size);
    return kept ? kept.mapped() : setup_.scratch<char>(size).data();
  }

  void deallocate(char* block, std::size_t bytes) { free_.emplace(bytes, block); }

  /// Thrust's fastest policy: it waits for the stream only to return a value.
  [[nodiscard]] auto policy(Stream& stream) {
    return thrust::cuda::par_nosync(*this).on(cu::handle(stream));
  }

 private:
  Case setup_;
  std::multimap<std::size_t, char*> free_;
};

}  // namespace peakline::suite

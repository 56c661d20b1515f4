#pragma once

#include <cstdint>
#include <cub/version.cuh>
#include <functional>
#include <peakline/cuda/runtime.cuh>

#include "peers/cuda_types.hpp"
#include "peers/peer.hpp"

namespace peakline::suite {

[[nodiscard]] inline Implementation cub_peer() {
  return peer("cub", Backend::cuda,
              dotted(CUB_MAJOR_VERSION, CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION));
}

/// Sizes and allocates CUB's temporary storage now, and returns the call that is timed.
/// `algorithm(storage, bytes, count, stream)` gets the count in 32 bits.
template <class Algorithm>
[[nodiscard]] std::function<void(Stream&)> timed_cub_call(Case& setup, std::size_t count,
                                                          Algorithm algorithm) {
  const auto call = [=, items = peer_count(count)](void* storage, std::size_t& bytes,
                                                   Stream& stream) {
    cu::check(algorithm(storage, bytes, items, cu::handle(stream)), "CUB");
  };
  std::size_t needed = 0;
  call(nullptr, needed, setup.stream());
  setup.counter("scratch_bytes", static_cast<std::int64_t>(needed));
  return [=, storage = setup.scratch<std::byte>(needed).data()](Stream& stream) {
    std::size_t bytes = needed;
    call(storage, bytes, stream);
  };
}

}  // namespace peakline::suite

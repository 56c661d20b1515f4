#include <peakline/cuda/runtime.cuh>
#include <peakline/detail/lanes/cuda.cuh>

#include "md5/search.hpp"

namespace peakline::suite {
namespace {

using namespace detail::one_lane;

/// On an H100, 1, 2 and 7 give 154, 158 and 160 Gkeys/s.
constexpr uint32_t keys_at_once = 2;

#include <peakline/detail/lanes/md5.inl>

#include "md5/sweep.inl"

__global__ void __launch_bounds__(chunk_rows)
    sweep_chunks(uint32_t keys, std::array<uint32_t, 4> digest, bool hashes_whole, uint32_t one,
                 ChunkTally* tallies, uint32_t* found) {
  __shared__ ChunkTally total;
  if (threadIdx.x == 0) {
    total = {};
  }
  __syncthreads();
  const RowTally tally =
      search_rows(blockIdx.x * chunk_rows + threadIdx.x, keys, digest.data(), hashes_whole, one);
  if (tally.found != 0) {
    *found = tally.found - 1;
  }
  atomicAdd(&total.keys, tally.keys);
  atomicAdd(&total.checksum, tally.checksum);
  __syncthreads();
  if (threadIdx.x == 0) {
    tallies[blockIdx.x] = total;
  }
}

}  // namespace

void sweep_cuda(Stream& stream, const KeySweep& sweep) {
  sweep_chunks<<<static_cast<unsigned>(sweep.tallies.size()), chunk_rows, 0, cu::handle(stream)>>>(
      sweep.keys, sweep.digest, sweep.hashes_whole, 1, sweep.tallies.data(), sweep.found.data());
  cu::check_launch("md5.search");
}

}  // namespace peakline::suite

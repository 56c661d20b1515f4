#include <peakline/cuda/detail/launch.cuh>
#include <peakline/detail/lanes/cuda.cuh>

#include "kernels/md5/md5.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail {
namespace {

using namespace one_lane;

#include <peakline/detail/lanes/md5.inl>

#include "kernels/md5/message.inl"

constexpr unsigned md5_threads = 128;

__global__ void __launch_bounds__(md5_threads)
    hash_messages(const std::uint8_t* __restrict__ bytes, std::uint64_t size,
                  const std::uint64_t* __restrict__ offsets, std::uint64_t length,
                  Md5Digest* __restrict__ digests, std::uint64_t count) {
  const std::uint64_t index = std::uint64_t{blockIdx.x} * md5_threads + threadIdx.x;
  if (index >= count) {
    return;
  }
  const Message message = find_message(index, offsets, length, size);
  Word state[4];
  md5_start(state);
  for (std::uint64_t done = 0; done <= message.length + 8; done += 64) {
    const auto left =
        static_cast<int>(min(static_cast<std::int64_t>(message.length - done), std::int64_t{64}));
    Word block[16];
    read_block(bytes, size, message.first + done, left, block);
    add_block(state, block, left, static_cast<Word>(message.length << 3U),
              static_cast<Word>(message.length >> 29U));
  }
  write_digest(digests[index].data(), state);
}

}  // namespace

void md5_cuda(Stream& stream, const Md5Call& call) {
  const Launch launch(stream);
  const auto blocks = static_cast<unsigned>(divide_up(call.digests.size(), md5_threads));
  hash_messages<<<blocks, md5_threads, 0, launch.handle()>>>(
      call.bytes.data(), call.bytes.size(), call.offsets.data(), call.length, call.digests.data(),
      call.digests.size());
  cu::check_launch("md5");
}

}  // namespace peakline::detail

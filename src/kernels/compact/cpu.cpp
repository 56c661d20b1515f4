#include <hwy/cache_control.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "kernels/compact/compact.hpp"
#include "kernels/cpu/chunk_sums.hpp"
#include "runtime/cpu/stream.hpp"
#include "runtime/cpu/threads.hpp"
#include "support/arithmetic.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/compact/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/compact/pack_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {
namespace {

/// A thread's chunk and its two buffers fit any L2 of 256 KiB or more.
constexpr std::size_t packed_chunk_bytes = std::size_t{64} << 10U;
constexpr std::size_t line_bytes = 64;

/// Copies whole cache lines without reading them in first.
void stream_out(const std::uint8_t* from, std::uint8_t* to, std::size_t bytes) {
  std::size_t done = std::min(bytes, -reinterpret_cast<std::uintptr_t>(to) % line_bytes);
  std::memcpy(to, from, done);
  for (; done + line_bytes <= bytes; done += line_bytes) {
    for (std::size_t i = done; i < done + line_bytes; i += lanes<std::uint8_t>) {
      hn::Stream(hn::LoadU(tag<std::uint8_t>, from + i), tag<std::uint8_t>, to + i);
    }
  }
  std::memcpy(to + done, from + done, bytes - done);
}

/// Packs what is kept of input bytes [first, last) into `buffer`, and returns its bytes.
std::size_t pack_chunk(const CompactCall& call, std::size_t first, std::size_t last, void* buffer) {
  std::size_t bytes = 0;
  visit_compact(call, [&]<class T>(Span<const T> input, Span<T> /*output*/, KeptRun<T> run) {
    const T* from = input.data() + first / sizeof(T);
    const std::size_t count = (last - first) / sizeof(T);
    const std::uint8_t* flags = Span<const std::uint8_t>(call.flags).data();
    bytes = sizeof(T) *
            (call.by_flags()
                 ? pack(from, count, ByFlags<T>{flags + first / sizeof(T)}, static_cast<T*>(buffer))
                 : pack(from, count, ByRun<T>{from, run}, static_cast<T*>(buffer)));
  });
  return bytes;
}

}  // namespace

/// A thread packs a chunk into a buffer of its own, and copies it out a turn later, when the sizes
/// of the earlier chunks have arrived. Those have been read by then, so the output may be the
/// input.
void compact_on_target(CpuStream& stream, const CompactCall& call) {
  constexpr std::size_t chunks_worth_a_thread = 4;
  const std::size_t chunks = divide_up(call.input.size, packed_chunk_bytes);
  const std::size_t threads =
      std::min<std::size_t>(cpu::thread_count(), divide_up(chunks, chunks_worth_a_thread));
  const std::size_t buffers_bytes = 2 * threads * packed_chunk_bytes;
  auto* scratch =
      stream.scratch<std::uint8_t>(buffers_bytes + ChunkSums<std::size_t>::bytes_for(chunks));
  ChunkSums<std::size_t> sizes(scratch + buffers_bytes, chunks);
  std::uint8_t* output = Span<std::uint8_t>(call.output).data();
  const bool is_streamed = 2 * call.input.size > stream.device().info().cache_bytes;

  run_team(threads, [&](std::size_t thread, std::size_t /*threads*/) {
    struct Packed {
      std::size_t chunk;
      std::uint8_t* buffer;
      std::size_t bytes;
    };
    const auto claim_and_pack = [&](std::uint8_t* buffer) {
      Packed packed{.chunk = sizes.claim(), .buffer = buffer, .bytes = 0};
      if (packed.chunk < chunks) {
        const std::size_t first = packed.chunk * packed_chunk_bytes;
        packed.bytes =
            pack_chunk(call, first, std::min(first + packed_chunk_bytes, call.input.size), buffer);
        sizes.post(packed.chunk, packed.bytes);
      }
      return packed;
    };
    ChunkSums<std::size_t>::Cursor cursor;
    std::uint8_t* spare = scratch + 2 * thread * packed_chunk_bytes;
    for (Packed current = claim_and_pack(spare + packed_chunk_bytes); current.chunk < chunks;) {
      const Packed next = claim_and_pack(spare);
      const std::size_t offset = sizes.sum_before(current.chunk, cursor);
      if (is_streamed) {
        stream_out(current.buffer, output + offset, current.bytes);
      } else {
        std::memcpy(output + offset, current.buffer, current.bytes);
      }
      if (current.chunk + 1 == chunks) {
        *Span<std::uint64_t>(call.count).data() = (offset + current.bytes) / size_of(call.type);
      }
      spare = current.buffer;
      current = next;
    }
    hwy::FlushStream();
  });
}

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace peakline::detail {

HWY_EXPORT(compact_on_target);

void compact_cpu(Stream& stream, const CompactCall& call) {
  HWY_DYNAMIC_DISPATCH(compact_on_target)(CpuStream::of(stream), call);
}

}  // namespace peakline::detail
#endif

#include <cuda_runtime.h>

#include <peakline/buffer.hpp>
#include <peakline/copy.hpp>
#include <peakline/cuda/runtime.cuh>
#include <random>

#include "harness/timers/timer.hpp"
#include "runtime/cuda/stream.hpp"

namespace peakline::detail {
namespace {

/// In host memory that the GPU can reach.
struct Gate {
  int is_open;
  int expired;
};

__device__ unsigned long long nanoseconds_now() {
  unsigned long long now = 0;  // NOLINT(misc-const-correctness): the assembly writes it
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

__global__ void wait_at(volatile Gate* gate, unsigned long long longest_nanoseconds) {
  const unsigned long long start = nanoseconds_now();
  while (gate->is_open == 0) {
    if (nanoseconds_now() - start > longest_nanoseconds) {
      gate->expired = 1;
      return;
    }
  }
  // The last commands were queued a moment ago; the GPU's front end needs time to fetch them.
  constexpr unsigned long long linger_nanoseconds = 30'000;
  const unsigned long long opened = nanoseconds_now();
  while (nanoseconds_now() - opened < linger_nanoseconds) {
  }
}

__global__ void do_nothing() {}

/// `filler` is all zero; the store only keeps the load from being removed.
__global__ void read_all(uint4* filler) {
  const uint4 bits = filler[std::size_t{blockIdx.x} * blockDim.x + threadIdx.x];
  if ((bits.x | bits.y | bits.z | bits.w) != 0) {
    filler[0] = bits;
  }
}

using Event = std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)>;

Event make_event() {
  cudaEvent_t event = nullptr;
  cu::check(cudaEventCreate(&event), "creating an event");
  return {event, cudaEventDestroy};
}

std::shared_ptr<Gate> make_gate() {
  void* memory = nullptr;
  cu::check(cudaHostAlloc(&memory, sizeof(Gate), cudaHostAllocMapped), "allocating pinned memory");
  return {static_cast<Gate*>(memory), cudaFreeHost};
}

bool default_stream_is_busy() {
  const bool is_busy = cudaStreamQuery(cudaStreamLegacy) == cudaErrorNotReady;
  static_cast<void>(cudaGetLastError());
  return is_busy;
}

class CudaTimer final : public Timer {
 public:
  explicit CudaTimer(Stream& stream)
      : current_(CudaStream::of(stream).traits().ordinal),
        filler_(stream.device(), flush_bytes(stream.device().info()) / sizeof(uint4)) {
    fill_bytes(stream, filler_, 0);
    stream.synchronize();
  }

  void flush_cache(Stream& stream, Lines lines) override {
    if (lines == Lines::dirty) {
      fill_bytes(stream, filler_, 0);
      return;
    }
    constexpr unsigned threads = 256;
    read_all<<<static_cast<unsigned>(filler_.size() / threads), threads, 0, cu::handle(stream)>>>(
        filler_.data());
    cu::check_launch("flushing the cache");
  }

  Timing time(Stream& stream, const std::function<void(Stream&)>& call, Hold hold) override {
    volatile Gate* const gate = gate_.get();
    gate->expired = 0;
    // The gap between two kernels depends on their place in a cycle of four launches, by 1 us on
    // an H100. With a fixed number of launches a sample, a call could get one place every time.
    for (auto extra = random_() % 4; extra > 0; --extra) {
      do_nothing<<<1, 1, 0, cu::handle(stream)>>>();
    }
    if (hold == Hold::yes) {
      hold_back(stream);
    }
    // If anything here throws, the hold ends by expiring.
    const Clock::time_point queued = Clock::now();
    cu::check(cudaEventRecord(start_.get(), cu::handle(stream)), "recording an event");
    call(stream);
    cu::check(cudaEventRecord(stop_.get(), cu::handle(stream)), "recording an event");
    gate->is_open = 1;
    stream.synchronize();
    const double wall_seconds = seconds_since(queued);

    float milliseconds = 0;
    cu::check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "reading the events");
    return {.device_seconds = 1e-3 * milliseconds,
            .wall_seconds = wall_seconds,
            .hold_expired = gate->expired != 0};
  }

  /// Work that is rightly ordered can neither end while the stream is held, nor outlast it.
  bool misses_work_of(Stream& stream, const std::function<void(Stream&)>& call) override {
    constexpr double patience_seconds = 5e-3;
    volatile Gate* const gate = gate_.get();
    gate->expired = 0;
    cu::check(cudaStreamSynchronize(cudaStreamLegacy), "waiting for the set-up");
    hold_back(stream);
    call(stream);
    const bool was_busy = default_stream_is_busy();
    bool has_ended = false;
    for (const Clock::time_point start = Clock::now();
         was_busy && !has_ended && seconds_since(start) < patience_seconds;) {
      has_ended = !default_stream_is_busy();
    }
    const bool ended_early = has_ended && gate->expired == 0;
    gate->is_open = 1;
    stream.synchronize();
    return ended_early || (was_busy && default_stream_is_busy());
  }

 private:
  void hold_back(Stream& stream) {
    volatile Gate* const gate = gate_.get();
    gate->is_open = 0;
    wait_at<<<1, 1, 0, cu::handle(stream)>>>(gate, std::chrono::nanoseconds(longest_hold).count());
    cu::check_launch("holding the stream");
  }

  CurrentDevice current_;  ///< benchmarks launch their kernels on the current device
  Buffer<uint4> filler_;
  std::shared_ptr<Gate> gate_ = make_gate();
  Event start_ = make_event();
  Event stop_ = make_event();
  std::random_device random_;
};

}  // namespace

std::unique_ptr<Timer> make_cuda_timer(const Device& device) {
  Stream stream(device);
  return std::make_unique<CudaTimer>(stream);
}

}  // namespace peakline::detail

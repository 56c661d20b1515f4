// What only CUDA has: graphs, queued work, and blocks that hand points to each other.

#include <atomic>
#include <chrono>
#include <numeric>
#include <peakline/cuda/runtime.cuh>
#include <thread>

#include "kernels/fft/cuda/mixed_layout.hpp"
#include "runtime/cuda/stream.hpp"
#include "support/devices.hpp"
#include "support/fft_trials.hpp"
#include "support/graph.hpp"

namespace peakline::test {
namespace {

/// A batch on the device, and the check of its forward transform.
class QueuedFft {
 public:
  QueuedFft(Stream& stream, std::size_t length, std::size_t points)
      : plan_(stream.device(), length),
        signals_(length),
        input_(stream.device(), (points / length + 1) * length) {
    std::vector<std::complex<float>> values(input_.size());
    std::ranges::generate(values,
                          [&, index = std::size_t{0}]() mutable { return signals_(index++); });
    upload(stream, values, input_);
  }

  [[nodiscard]] Buffer<std::complex<float>> make_output(const Device& device) const {
    return {device, input_.size()};
  }

  /// In place, so that it needs the most scratch memory.
  void queue(Stream& stream, Span<std::complex<float>> output) const {
    copy(stream, input_, output);
    fft(stream, plan_, output, output);
  }

  void expect_right(Stream& stream, Span<std::complex<float>> output) const {
    EXPECT_EQ(signals_.judge(stream, output, FftDirection::forward).mismatch, std::nullopt)
        << "length " << plan_.length();
  }

 private:
  FftPlan<float> plan_;
  suite::FftSignals<float> signals_;
  Buffer<std::complex<float>> input_;
};

class CudaFft : public OnDevice {
 protected:
  /// On an H100: a block, a cluster, overlapped passes, mixed radix in two passes, and Bluestein's
  /// algorithm in a block and in passes.
  static constexpr std::size_t every_method[] = {512, 32768, 1 << 18, 100'000, 4093, 16411};
  /// Enough for passes to overlap.
  static constexpr std::size_t points = 3'000'000;
};
INSTANTIATE_TEST_SUITE_P(On, CudaFft, testing::Values("cuda:0"), back_end_name);

TEST_P(CudaFft, ReplaysAGraphAfterItsStreamHasGone) {
  for (const std::size_t length : every_method) {
    const QueuedFft work(stream(), length, points);
    const auto output = work.make_output(device());
    const Graph graph(device(), [&](Stream& captured) { work.queue(captured, output); });
    for (int round = 0; round < 2; ++round) {
      fill_bytes(stream(), output, 0xFF);
      graph.replay(stream());
      work.expect_right(stream(), output);
    }
  }
}

TEST_P(CudaFft, APlansFirstCallReturnsWhileTheStreamIsHeld) {
  struct Gate {
    std::atomic<bool> is_open = false;
    std::atomic<bool> expired = false;
  };
  const auto wait_at = [](void* address) {
    Gate& gate = *static_cast<Gate*>(address);
    for (int waited = 0; !gate.is_open && !gate.expired; gate.expired = ++waited == 3000) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  };
  for (const std::size_t length : every_method) {
    const QueuedFft work(stream(), length, points);
    const auto output = work.make_output(device());
    Gate gate;
    Stream held(device());
    cu::check(cudaLaunchHostFunc(cu::handle(held), wait_at, &gate), "holding the stream");
    work.queue(held, output);
    EXPECT_FALSE(gate.expired) << "length " << length;
    gate.is_open = true;
    work.expect_right(held, output);
  }
}

TEST_P(CudaFft, StreamsShareAPlanWhateverTheirScratchMemoryHeld) {
  for (const std::size_t length : every_method) {
    const QueuedFft work(stream(), length, points);
    std::vector<std::pair<Stream, Buffer<std::complex<float>>>> users;
    for (int user = 0; user < 3; ++user) {
      Stream& own = users.emplace_back(Stream(device()), work.make_output(device())).first;
      const auto scratch = detail::CudaStream::of(own).scratch(std::size_t{200} << 20U);
      fill_bytes(own, cuda_span(static_cast<char*>(scratch.memory.get()), scratch.bytes), 0xFF);
    }
    for (int round = 0; round < 4; ++round) {
      for (auto& [own, output] : users) {
        work.queue(own, output);
      }
    }
    for (auto& [own, output] : users) {
      work.expect_right(own, output);
    }
  }
}

// A missing fence between blocks spoils about one transform in a thousand, on a full GPU.
TEST_P(CudaFft, BlocksNeverOverwriteWhatOthersStillRead) {
  for (const std::size_t length : {4093U, 1U << 15U, 1U << 16U, 1U << 17U, 1U << 19U}) {
    const FftPlan<float> plan(device(), length);
    std::vector<std::complex<float>> values((1U << 24U) / length * length);
    for (std::size_t index = 0; index < values.size(); index += 61) {
      values[index] = static_cast<float>(index % 1021);
    }
    const auto input = on_device(values);
    const Buffer<std::complex<float>> output(device(), input.size());
    constexpr std::size_t rounds = 40;
    const Buffer<std::uint64_t> sums(device(), rounds);
    for (std::size_t round = 0; round < rounds; ++round) {
      fft(stream(), plan, input, output);
      reduce(stream(), Span<std::uint64_t>(output.bytes()), sums.subspan(round, 1));
    }
    const std::vector<std::uint64_t> digests = download(stream(), sums);
    EXPECT_THAT(digests, testing::Each(digests.front())) << "length " << length;
  }
}

// Large batches of these lengths have a kernel of their own, whose blocks take unequal shares here.
TEST_P(CudaFft, ResidentBlocksTakeALargeBatch) {
  const std::size_t batch = detail::cuda_fft::least_resident_share *
                                detail::CudaStream::of(stream()).traits().multiprocessors +
                            5;
  for (const std::size_t length : {2049U, 3001U, 4094U}) {
    const FftTrials<float> trials(device(), length);
    EXPECT_TRUE(trials.run(stream(), {.batch = batch, .input_offset = 1})) << length;
    EXPECT_TRUE(trials.run(
        stream(), {.batch = batch, .direction = FftDirection::inverse, .is_in_place = true}))
        << length;
  }
}

// Each prime has its own butterfly, alone or after a summed prime, in one pass or two.
TEST_P(CudaFft, EndsAPassInAPrimeOfRegisters) {
  for (const std::size_t prime : {11U, 13U, 17U, 19U, 23U, 29U, 31U}) {
    for (const std::size_t rest : {4U, 36U, 31U, 500U, 4096U}) {
      EXPECT_TRUE(transforms_both_ways<float>(stream(), prime * rest));
      EXPECT_TRUE(transforms_both_ways<double>(stream(), prime * rest));
    }
  }
}

TEST(CudaFftLayout, FitsTheSharedMemoryOfSmallAndLargeGpus) {
  using namespace detail::cuda_fft;
  for (const std::size_t kibibytes : {64U, 99U, 227U}) {
    for (const MixedLimits& limits :
         {MixedLimits{8, 16, kibibytes << 10U, 1024, 640, thread_shares<float>},
          MixedLimits{16, 10, kibibytes << 10U, 768, 384, thread_shares<double>}}) {
      for (const std::size_t length : {1U, 2U, 17U, 8192U, 31U * 512, 17U << 16U, 19683U, 28672U,
                                       127U * 127 * 127, 14'348'907U, 16'000'000U}) {
        std::size_t product = 1;
        for (const PassLayout& pass : lay_out_passes(length, limits)) {
          EXPECT_LE(pass.shared_bytes, limits.shared_bytes) << length;
          EXPECT_LE(pass.threads, pass.ends_in_prime(limits.largest_radix)
                                      ? limits.threads_ending_in_prime
                                      : limits.threads)
              << length;
          product =
              std::reduce(pass.radices.begin(), pass.radices.end(), product, std::multiplies());
        }
        EXPECT_EQ(product, length);
      }
    }
  }
}

}  // namespace
}  // namespace peakline::test

// What every call promises of its stream, for the calls that read an array once.

#include <chrono>
#include <future>
#include <peakline/arg_reduce.hpp>

#include "harness/timers/opencl_gate.hpp"
#include "kernels/arg_reduce/reference.hpp"
#include "kernels/compact/reference.hpp"
#include "kernels/heap/reference.hpp"
#include "kernels/transform_reduce/reference.hpp"
#include "runtime/cpu/stream.hpp"
#include "runtime/opencl/stream.hpp"
#include "support/elements.hpp"

namespace peakline::test {
namespace {

using testing::ElementsAre;

/// One call of each kind on one array.
class EachCall {
 public:
  EachCall(Stream& stream, std::size_t seed)
      : stream_(&stream),
        values_(exact_values<float>(300'000 + seed, seed)),
        input_(stream.device(), values_.size()),
        numbers_(stream.device(), 2),
        places_(stream.device(), 3) {
    std::fill_n(values_.begin(), 100'000, 0);
    reset();
  }

  void reset() {
    upload(*stream_, values_, input_);
    fill_bytes(*stream_, numbers_, 0xA5);
    fill_bytes(*stream_, places_, 0xA5);
  }

  template <class BeforeEach>
  void enqueue(const BeforeEach& before_each) {
    before_each();
    is_heap_until(*stream_, input_, places_.subspan(0, 1));
    before_each();
    arg_max(*stream_, input_, numbers_.subspan(0, 1), places_.subspan(1, 1));
    before_each();
    transform_reduce(*stream_, input_, numbers_.subspan(1, 1), Transform::absolute);
    before_each();
    compact(*stream_, input_, Compare::less, 0, input_, places_.subspan(2, 1));
  }

  void expect_right() const {
    const auto kept = detail::reference_compact(values_, Compare::less, 0.0F);
    const auto greatest = detail::reference_extreme_index(values_, ReduceOp::max);
    EXPECT_THAT(download(*stream_, places_),
                ElementsAre(detail::reference_heap_length(values_, HeapPredicate::less), greatest,
                            kept.size()));
    EXPECT_THAT(download(*stream_, numbers_),
                ElementsAre(values_[greatest], detail::reference_transform_reduce(
                                                   values_, Transform::absolute, ReduceOp::sum)));
    EXPECT_TRUE(same_bits(download(*stream_, input_.subspan(0, kept.size())), kept));
  }

 private:
  Stream* stream_;
  std::vector<float> values_;
  Buffer<float> input_;
  Buffer<float> numbers_;
  Buffer<std::uint64_t> places_;
};

using Streams = OnDevice;
INSTANTIATE_TEST_SUITE_P(On, Streams, every_back_end(), back_end_name);

TEST_P(Streams, CallsIgnoreWhatScratchMemoryHeld) {
  constexpr std::size_t bytes = 4U << 20U;
  const Buffer<std::int64_t> ones(device(), bytes / 8);
  EachCall calls(stream(), 0);
  calls.enqueue([&] {
    if (device().backend() == Backend::cpu) {
      std::fill_n(detail::CpuStream::of(stream()).scratch<unsigned char>(bytes), bytes, 0xFF);
    } else if (device().backend() == Backend::opencl) {
      fill_bytes(stream(), detail::OpenClStream::of(stream()).scratch<char>(bytes), 0xFF);
      fill_bytes(stream(), detail::OpenClStream::of(stream()).outer_scratch<char>(bytes), 0xFF);
    } else {  // a control block holds only what earlier launches posted
      fill_bytes(stream(), ones, 0xFF);
      scan(stream(), ones, ones, ScanKind::inclusive);
    }
  });
  calls.expect_right();
}

TEST_P(Streams, CallsRunOnTwoStreamsFromTwoThreads) {
  const auto call_often = [&](std::size_t seed) {
    Stream own(device());
    EachCall calls(own, seed);
    for (int run = 0; run < 5; ++run) {
      calls.reset();
      calls.enqueue([] {});
      calls.expect_right();
    }
  };
  auto other = std::async(std::launch::async, call_often, 1);
  call_often(2);
  other.get();
}

using OpenClStreams = OnDevice;
INSTANTIATE_TEST_SUITE_P(On, OpenClStreams, testing::Values("opencl:0"), back_end_name);

TEST_P(OpenClStreams, CallsReturnWhileTheQueueIsHeld) {
  EachCall calls(stream(), 0);
  detail::OpenClGate gate(static_cast<cl_command_queue>(stream().native()),
                          std::chrono::minutes(2));
  calls.enqueue([] {});
  EXPECT_FALSE(gate.open()) << "a call waited for the queue";
  calls.expect_right();
}

}  // namespace
}  // namespace peakline::test

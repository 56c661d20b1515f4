#include <rapidcheck.h>

#include <array>
#include <future>
#include <limits>
#include <peakline/allocator.hpp>
#include <peakline/benchmark/case.hpp>
#include <thread>

#include "harness/timers/timer.hpp"
#include "runtime/arguments.hpp"
#include "runtime/backend.hpp"
#include "support/devices.hpp"

namespace peakline::test {
namespace {

using Block = Span<std::uint8_t>;
using testing::Each;
using testing::ElementsAre;

constexpr std::size_t mebibyte = std::size_t{1} << 20U;
constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max();

std::size_t start_of(const Block& block) {
  const detail::Bytes& bytes = block.bytes();
  return bytes.backend == Backend::opencl ? bytes.offset
                                          : reinterpret_cast<std::uintptr_t>(block.data());
}

bool is_same_memory(const Block& a, const Block& b) {
  return a.bytes().handle == b.bytes().handle && a.bytes().offset == b.bytes().offset;
}

/// Blocks whose two ends hold a tag for as long as they live.
class TaggedBlocks {
 public:
  explicit TaggedBlocks(Allocator& allocator) : allocator_(&allocator) {}

  [[nodiscard]] std::size_t count() const { return live_.size(); }

  void add(Stream& stream, std::size_t bytes, std::uint8_t tag) {
    const Block block = allocator_->allocate<std::uint8_t>(stream, bytes);
    EXPECT_EQ(block.size(), bytes);
    EXPECT_EQ(start_of(block) % Allocator::alignment, 0U);
    for (const Tagged& other : live_) {
      detail::require_apart("two live blocks", block.bytes(), other.block.bytes());
    }
    fill_bytes(stream, block.subspan(0, 1), tag);
    fill_bytes(stream, block.subspan(bytes - 1, 1), tag);
    live_.push_back({&stream, block, tag});
  }

  void remove(std::size_t index) {
    const auto [stream, block, tag] = live_[index];
    EXPECT_THAT(download(*stream, block.subspan(0, 1)), ElementsAre(tag));
    EXPECT_THAT(download(*stream, block.subspan(block.size() - 1, 1)), ElementsAre(tag));
    fill_bytes(*stream, block.subspan(0, 1), 0);  // still queued when the block is freed
    allocator_->deallocate(*stream, block);
    live_[index] = live_.back();
    live_.pop_back();
  }

  void clear() {
    while (!live_.empty()) {
      remove(0);
    }
  }

 private:
  struct Tagged {
    Stream* stream;
    Block block;
    std::uint8_t tag;
  };

  Allocator* allocator_;
  std::vector<Tagged> live_;
};

class Allocators : public OnDevice {
 protected:
  template <class Visit>
  void for_each_kind(std::size_t limit, const Visit& visit) {
    for (const auto kind : {AllocatorKind::pool, AllocatorKind::size_class, AllocatorKind::buddy}) {
      SCOPED_TRACE(static_cast<int>(kind));
      visit(*make_allocator(device(), kind, limit));
    }
  }

  /// Allocates, frees and trims on both streams as the seed says, and then frees everything.
  static void churn(Allocator& allocator, std::array<Stream*, 2> streams, std::uint64_t seed) {
    TaggedBlocks blocks(allocator);
    const auto below = [&](std::size_t end) { return random_bits(seed++) % end; };
    for (std::uint8_t step = 1; step <= 40; ++step) {
      Stream& on = *streams.at(below(2));
      if (below(16) == 0) {
        allocator.trim(on);
      } else if (blocks.count() != 0 && below(5) < 2) {
        blocks.remove(below(blocks.count()));
      } else {
        try {
          blocks.add(on, 1 + below(std::size_t{8} << below(21)), step);
        } catch (const OutOfMemory&) {
          blocks.clear();
        }
      }
    }
    blocks.clear();
  }

  Block cycle(Allocator& allocator, std::size_t bytes) {
    const Block block = allocator.allocate<std::uint8_t>(stream(), bytes);
    allocator.deallocate(stream(), block);
    return block;
  }

  void expect_right_scan(std::size_t count) {
    const auto values = on_device(std::vector<int>(count, 1));
    scan(stream(), values, values, ScanKind::inclusive);
    EXPECT_THAT(download(stream(), values.subspan(count - 1, 1)), ElementsAre(count));
  }
};
INSTANTIATE_TEST_SUITE_P(On, Allocators, every_back_end(), back_end_name);

TEST_P(Allocators, KeepLiveBlocksApartAndIntactAndLoseNoMemory) {
  Stream other(device());
  rc::detail::TestParams parameters = rc::detail::configuration().testParams;
  parameters.maxSuccess = 30;
  const auto property = [&](std::uint32_t seed) {
    const auto kind = static_cast<AllocatorKind>(*rc::gen::element(0, 1, 2));
    const std::size_t limit = *rc::gen::element(8 * mebibyte, no_limit);
    const auto allocator = make_allocator(device(), kind, limit);
    churn(*allocator, {&stream(), &other}, std::uint64_t{seed} << 16U);
    stream().synchronize();
    other.synchronize();
    allocator->trim(stream());
    const AllocatorStatistics after = allocator->statistics();
    RC_ASSERT(after.live_bytes == 0U && after.reserved_bytes == 0U);
    RC_ASSERT(after.peak_live_bytes <= after.peak_reserved_bytes);
    RC_ASSERT(after.peak_reserved_bytes <= limit);
  };
  EXPECT_TRUE(rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters)
                  .is<rc::detail::SuccessResult>());
}

TEST_P(Allocators, ServeSeveralThreadsAndStreamsThatComeAndGo) {
  for_each_kind(no_limit, [&](Allocator& allocator) {
    const auto work = [&](std::uint64_t thread) {
      for (std::uint64_t round = 0; round < 3; ++round) {
        Stream own(device());
        churn(allocator, {&own, &own}, (3 * thread + round) << 16U);
      }
    };
    std::array others{std::async(std::launch::async, work, 1),
                      std::async(std::launch::async, work, 2)};
    work(0);
    others[0].get();
    others[1].get();
    EXPECT_EQ(allocator.statistics().live_bytes, 0U);
  });
}

TEST_P(Allocators, CountWhatIsAskedForAndWhatIsReserved) {
  for_each_kind(no_limit, [&](Allocator& allocator) {
    const Span<int> kept = allocator.allocate<int>(stream(), 25);
    cycle(allocator, 1000);
    EXPECT_TRUE(cycle(allocator, 0).empty());
    EXPECT_THAT(allocator.statistics(),
                testing::FieldsAre(kept.size_bytes(), 2 * mebibyte, 1100, 2 * mebibyte, 2));
  });
}

TEST_P(Allocators, ReuseABlockOnAnyStreamOnceItsOwnIsIdleOrGone) {
  for_each_kind(no_limit, [&](Allocator& allocator) {
    const Block first = cycle(allocator, 2 * mebibyte);
    stream().synchronize();
    {
      Stream brief(device());
      const Block second = allocator.allocate<std::uint8_t>(brief, first.size());
      EXPECT_TRUE(is_same_memory(second, first));
      allocator.deallocate(brief, second);
      brief.synchronize();
    }
    EXPECT_TRUE(is_same_memory(cycle(allocator, first.size()), first));
  });
}

TEST_P(Allocators, ReleaseWhatTheyCacheBeforeTheyRunOutAndThenStayUsable) {
  for_each_kind(8 * mebibyte, [&](Allocator& allocator) {
    TaggedBlocks blocks(allocator);
    for (std::uint8_t tag = 1; tag <= 8; ++tag) {
      blocks.add(stream(), mebibyte, tag);
    }
    expect_error<OutOfMemory>([&] { cycle(allocator, 1); }, "holds 8 MiB and may hold 8 MiB");
    expect_error<OutOfMemory>([&] { return allocator.allocate<int>(stream(), no_limit / 2); },
                              "does not fit");
    blocks.clear();
    blocks.add(stream(), 8 * mebibyte, 1);
    blocks.clear();
  });
}

TEST_P(Allocators, RefuseWhatIsNotAWholeLiveBlockOfTheirs) {
  for_each_kind(no_limit, [&](Allocator& allocator) {
    const Block live = allocator.allocate<std::uint8_t>(stream(), 1000);
    const Buffer<std::uint8_t> foreign(device(), 1000);
    for (const Block& block :
         {cycle(allocator, 1000), live.subspan(0, 999), live.subspan(256, 744), Block(foreign)}) {
      expect_error<InvalidArgument>([&] { allocator.deallocate(stream(), block); },
                                    "not a whole block");
    }
    EXPECT_EQ(allocator.statistics().live_bytes, 1000U);
  });
}

TEST_P(Allocators, GiveAStreamItsScratchAndGetItBack) {
  const auto allocator = make_allocator(device(), AllocatorKind::buddy);
  const Block neighbour = allocator->allocate<std::uint8_t>(stream(), 256);
  fill_bytes(stream(), neighbour, 7);
  use_allocator(stream(), allocator);
  for (const std::size_t count : {1'000'000U, 3'000'000U}) {
    Stream moved = std::move(stream());
    stream() = std::move(moved);
    expect_right_scan(count);
    EXPECT_GT(stream().impl().scratch_bytes(), 0U);
    EXPECT_EQ(allocator->statistics().live_bytes, 256 + stream().impl().scratch_bytes());
  }
  EXPECT_THAT(download(stream(), neighbour), Each(7));
  stream() = Stream(device());
  EXPECT_EQ(allocator->statistics().live_bytes, 256U);
}

TEST_P(Allocators, LeaveAStreamUsableWhenItsScratchIsRefusedOrMisaligned) {
  class Misaligned final : public Allocator {
    Span<std::byte> allocate_bytes(Stream& on, std::size_t bytes) override {
      memory_ = Buffer<std::byte>(on.device(), bytes + 16);
      return memory_.subspan(16, bytes);
    }
    void deallocate_bytes(Stream& /*on*/, Span<std::byte> /*block*/) override {}
    Buffer<std::byte> memory_;
  };
  use_allocator(stream(), std::make_shared<Misaligned>());
  expect_error<InvalidArgument>([&] { expect_right_scan(1'000'000); }, "at a multiple of 256");
  use_allocator(stream(), make_allocator(device(), AllocatorKind::pool, 0));
  expect_error<OutOfMemory>([&] { expect_right_scan(1'000'000); }, "may hold 0 B");
  use_allocator(stream(), nullptr);
  expect_right_scan(1'000'000);
}

class QueuedAllocators : public Allocators {
 protected:
  /// Frees a block on a held stream whose work still writes it, allocates as much there and on
  /// another stream, and says whether the other stream got the same block.
  bool passes_a_busy_block_on(AllocatorKind kind, std::size_t limit) {
    const auto timer = detail::make_timer(device());
    Stream other(device());
    // A hold also expires on a busy host, and while the driver loads its kernels.
    for (int tries = 0; tries < 10; ++tries) {
      const auto allocator = make_allocator(device(), kind, limit);
      Block first;
      Block second;
      const auto calls = [&](Stream& held) {
        first = allocator->allocate<std::uint8_t>(held, 2 * mebibyte);
        fill_bytes(held, first, 1);
        allocator->deallocate(held, first);
        EXPECT_TRUE(is_same_memory(cycle(*allocator, first.size()), first));
        second = allocator->allocate<std::uint8_t>(other, first.size());
        fill_bytes(other, second, 2);
        allocator->trim(other);
        std::this_thread::sleep_for(std::chrono::milliseconds(2));  // time to run too early
      };
      const bool expired = timer->time(stream(), calls, detail::Hold::yes).hold_expired;
      EXPECT_THAT(download(other, second.subspan(0, 64)), Each(2));
      if (!expired) {
        return is_same_memory(first, second);
      }
    }
    ADD_FAILURE() << "a call waited for the held stream";
    return false;
  }
};
INSTANTIATE_TEST_SUITE_P(On, QueuedAllocators, testing::Values("cuda:0", "opencl:0"),
                         back_end_name);

TEST_P(QueuedAllocators, GiveABusyStreamsBlockToAnotherOnlyAsALastResortAndInOrder) {
  for (const auto kind : {AllocatorKind::pool, AllocatorKind::size_class, AllocatorKind::buddy}) {
    EXPECT_FALSE(passes_a_busy_block_on(kind, no_limit));
    EXPECT_TRUE(passes_a_busy_block_on(kind, 2 * mebibyte));
  }
}

TEST_P(QueuedAllocators, RefuseAStreamOfAnotherDevice) {
  expect_error<InvalidArgument>([&] { cycle(*make_allocator(Device("cpu")), 1); },
                                "the allocator is for cpu, but the stream is on");
}

using OpenClAllocators = Allocators;
INSTANTIATE_TEST_SUITE_P(On, OpenClAllocators, testing::Values("opencl:0"), back_end_name);

TEST_P(OpenClAllocators, RefuseElementsThatCannotStartAtEveryBlock) {
  using Triple = std::array<int, 3>;
  expect_error<InvalidArgument>(
      [&] { return make_allocator(device())->allocate<Triple>(stream(), 1); }, "12 does not");
}

}  // namespace
}  // namespace peakline::test

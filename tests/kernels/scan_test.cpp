#include "kernels/scan/scan.hpp"

#include <rapidcheck.h>

#include <algorithm>
#include <cstdlib>
#include <future>
#include <limits>

#include "kernels/opencl/tile.hpp"
#include "kernels/scan/reference.hpp"
#include "runtime/cpu/stream.hpp"
#include "runtime/opencl/stream.hpp"
#include "support/devices.hpp"
#include "support/values.hpp"

namespace peakline::test {
namespace {

using detail::reference_scan;
using testing::ElementsAre;

constexpr std::array both_kinds{ScanKind::inclusive, ScanKind::exclusive};

class Scan : public OnDevice {
 protected:
  template <class T>
  std::vector<T> scanned(const std::vector<T>& values, ScanKind kind) {
    const Buffer<T> input = on_device(values);
    const Buffer<T> output(device(), values.size());
    fill_bytes(stream(), output, 0xA5);
    scan(stream(), input, output, kind);
    return download(stream(), output);
  }

  void expect_reference_at_edge_sizes() {
    for_each_type([&]<class T>(T) {
      for (const std::size_t size : edge_sizes<T>()) {
        const auto values = exact_values<T>(size);
        for (const ScanKind kind : both_kinds) {
          ASSERT_TRUE(same_bits(scanned(values, kind), reference_scan(values, kind)));
        }
      }
    });
  }

  /// Scans between two offset places of larger arrays, and compares the whole of the output's.
  template <class T>
  testing::AssertionResult scans_within(std::size_t count, std::size_t from, std::size_t to,
                                        ScanKind kind, bool in_place) {
    std::vector<T> around = exact_values<T>(count + 32, 1);
    const Buffer<T> input = on_device(exact_values<T>(count + 32));
    const Buffer<T> output = on_device(around);
    const Span<T> source = in_place ? output.subspan(to, count) : input.subspan(from, count);
    std::ranges::copy(reference_scan(download(stream(), source), kind), around.data() + to);
    scan(stream(), source, output.subspan(to, count), kind);
    return same_bits(download(stream(), output), around);
  }
};
INSTANTIATE_TEST_SUITE_P(On, Scan, every_back_end(), back_end_name);

TEST_P(Scan, GivesTheDocumentedSums) {
  EXPECT_THAT(scanned<int>({3, 1, 4}, ScanKind::inclusive), ElementsAre(3, 4, 8));
  const auto values = on_device<int>({3, 1, 4});
  scan(stream(), values, values, ScanKind::exclusive);
  EXPECT_THAT(download(stream(), values), ElementsAre(0, 3, 4));
}

TEST_P(Scan, MatchesTheReferenceAroundEveryTileSize) { expect_reference_at_edge_sizes(); }

TEST_P(Scan, KeepsEveryBitOfA64BitInteger) {
  constexpr auto most = std::numeric_limits<std::int64_t>::max();
  EXPECT_THAT(scanned<std::int64_t>({most - 1, 1, 0}, ScanKind::exclusive),
              ElementsAre(0, most - 1, most));
}

TEST_P(Scan, KeepsAnInfinityOutOfEarlierSums) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  std::vector<float> values(300'000, 1);
  values[200'001] = infinity;
  for (const ScanKind kind : both_kinds) {
    EXPECT_TRUE(same_bits(scanned(values, kind), reference_scan(values, kind)));
  }
}

TEST_P(Scan, WorksAtAnyOffsetAndTouchesNothingElse) {
  for (std::size_t offset = 0; offset < 16; ++offset) {
    EXPECT_TRUE(
        scans_within<std::int32_t>(150'001, offset, 15 - offset, ScanKind::exclusive, false));
    EXPECT_TRUE(
        scans_within<std::int64_t>(20'001, offset, offset, ScanKind::inclusive, offset % 3 == 0));
  }
}

TEST_P(Scan, MatchesTheReferenceOnRandomRanges) {
  EXPECT_TRUE(rc::check([&](bool inclusive, bool in_place) {
    const auto up_to = [](std::size_t end) {
      return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, end));
    };
    const std::size_t count = up_to(std::size_t{2} << up_to(20));
    const ScanKind kind = inclusive ? ScanKind::inclusive : ScanKind::exclusive;
    RC_ASSERT(scans_within<float>(count, up_to(16), up_to(16), kind, in_place));
    RC_ASSERT(scans_within<std::uint64_t>(count, up_to(16), up_to(16), kind, in_place));
  }));
}

TEST_P(Scan, RefusesRangesThatOverlapInPartOrDifferInSize) {
  const auto values = on_device<int>({3, 1, 4, 1});
  expect_error<InvalidArgument>(
      [&] { scan(stream(), values.subspan(0, 3), values.subspan(1, 3), ScanKind::exclusive); },
      "overlap in part");
  expect_error<InvalidArgument>(
      [&] { scan(stream(), values.subspan(0, 1), values.subspan(1, 3), ScanKind::exclusive); },
      "the input has 4 bytes and the output 12");
  EXPECT_THAT(download(stream(), values), ElementsAre(3, 1, 4, 1));
}

TEST_P(Scan, GivesFloatsTheSameBitsEveryTime) {
  std::vector<float> cancelling(std::size_t{1} << 22U);
  for (std::size_t i = 0; i < cancelling.size(); ++i) {
    cancelling[i] = std::array{1e8F, 1.0F, -1e8F, 1.0F}[i % 4];
  }
  for (const auto& values : {cancelling, rounding_values(cancelling.size())}) {
    const auto input = on_device(values);
    const Buffer<float> outputs(device(), values.size() + 1);
    const std::vector<float> first = scanned(values, ScanKind::inclusive);
    for (std::size_t run = 0; run < 100; ++run) {
      const Span<float> output = outputs.subspan(run % 2, values.size());
      scan(stream(), input, output, ScanKind::inclusive);
      ASSERT_TRUE(same_bits(download(stream(), output), first));
    }
  }
}

TEST_P(Scan, RoundsFloatsFarLessThanASerialLoopMay) {
  const auto values = rounding_values(std::size_t{1} << 21U);
  const auto sums = scanned(values, ScanKind::inclusive);
  double exact = 0;
  double worst = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    exact += values[i];
    worst = std::max(worst, std::abs(sums[i] / exact - 1));
  }
  // No sum passes through more than a tile's and the tiles' count of additions.
  EXPECT_LT(worst, (16384 + 512) * 0x1p-24);
}

TEST_P(Scan, HandlesAnArrayLargerThanTheCacheInUnderOnePercentOfScratch) {
  const auto values = exact_values<std::uint32_t>(
      std::max<std::size_t>(device().info().cache_bytes / 7, 7'000'001));
  EXPECT_TRUE(
      same_bits(scanned(values, ScanKind::exclusive), reference_scan(values, ScanKind::exclusive)));
  EXPECT_GT(stream().impl().scratch_bytes(), 0U);
  EXPECT_LT(stream().impl().scratch_bytes(), values.size() * sizeof(values[0]) / 100 + 65536);
}

TEST_P(Scan, IgnoresWhatItsScratchMemoryHeld) {
  constexpr std::size_t bytes = 1U << 20U;
  if (device().backend() == Backend::cpu) {
    std::fill_n(detail::CpuStream::of(stream()).scratch<unsigned char>(bytes), bytes, 0xFF);
  } else if (device().backend() == Backend::opencl) {
    fill_bytes(stream(), detail::OpenClStream::of(stream()).scratch<char>(bytes), 0xFF);
  } else {  // a control block holds only what earlier launches posted
    scanned(std::vector<std::int64_t>(bytes, -1), ScanKind::inclusive);
  }
  const auto values = exact_values<int>(bytes);
  EXPECT_TRUE(
      same_bits(scanned(values, ScanKind::inclusive), reference_scan(values, ScanKind::inclusive)));
}

TEST_P(Scan, RunsOnTwoStreamsFromTwoThreads) {
  const auto scan_often = [&](std::size_t seed) {
    Stream own(device());
    const auto values = exact_values<int>(500'000 + seed, seed);
    const auto expected = reference_scan(values, ScanKind::exclusive);
    const Buffer<int> buffer(device(), values.size());
    for (int run = 0; run < 20; ++run) {
      upload(own, values, buffer);
      scan(own, buffer, buffer, ScanKind::exclusive);
      ASSERT_TRUE(same_bits(download(own, buffer), expected));
    }
  };
  auto other = std::async(std::launch::async, scan_often, 1);
  scan_often(2);
  other.get();
}

TEST_P(Scan, CountsPast32Bits) {
  if (std::getenv("PEAKLINE_LARGE_TESTS") == nullptr) {
    GTEST_SKIP() << "it needs 16 GiB; set PEAKLINE_LARGE_TESTS=1";
  }
  constexpr std::size_t count = (std::size_t{1} << 32U) + 5;
  if (count * sizeof(int) > device().info().largest_buffer_bytes) {
    GTEST_SKIP() << "the device has no buffer of 16 GiB";
  }
  const Buffer<int> values(device(), count);
  fill_bytes(stream(), values, 0);
  for (const std::size_t at : {std::size_t{0}, std::size_t{1} << 31U, count - 1}) {
    upload(stream(), std::vector{1}, values.subspan(at, 1));
  }
  const Buffer<int> total(device(), 1);
  reduce(stream(), values, total);
  EXPECT_THAT(download(stream(), total), ElementsAre(3));
  scan(stream(), values, values, ScanKind::inclusive);
  EXPECT_THAT(download(stream(), values.subspan((std::size_t{1} << 31U) - 1, 2)),
              ElementsAre(1, 2));
  EXPECT_THAT(download(stream(), values.subspan(count - 2, 2)), ElementsAre(2, 3));
}

using CpuScan = Scan;
INSTANTIATE_TEST_SUITE_P(On, CpuScan, testing::Values("cpu"), back_end_name);

TEST_P(CpuScan, MatchesTheReferenceInEveryInstructionSet) {
  for_each_instruction_set([&] { expect_reference_at_edge_sizes(); });
}

using OpenClScan = Scan;
INSTANTIATE_TEST_SUITE_P(On, OpenClScan, testing::Values("opencl:0"), back_end_name);

TEST_P(OpenClScan, MatchesTheReferenceInTheShapeForOtherDevices) {
  const detail::OpenClShape& shape = device().info().is_cpu ? detail::gpu_shape : detail::cpu_shape;
  for_each_type([&]<class T>(T) {
    for (const std::size_t size : edge_sizes<T>()) {
      const auto values = exact_values<T>(size + 1);
      const Buffer<T> buffer(device(), values.size() + 1);
      const Span<T> span = buffer.subspan(size % 2, values.size());
      upload(stream(), values, span);
      const ScanKind kind = both_kinds.at(size % 3 % 2);
      detail::scan_opencl(stream(),
                          {detail::element_type_of<T>(), detail::element_type_of<T>(), span.bytes(),
                           span.bytes(), kind == ScanKind::inclusive},
                          shape);
      ASSERT_TRUE(same_bits(download(stream(), span), reference_scan(values, kind)));
    }
  });
}

}  // namespace
}  // namespace peakline::test

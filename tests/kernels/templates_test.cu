// The CUDA templates and pieces, with types and operators of the caller's own.

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <numeric>
#include <peakline/cuda/compact.cuh>
#include <peakline/cuda/heap.cuh>
#include <peakline/cuda/reduce.cuh>
#include <peakline/cuda/scan.cuh>
#include <sstream>

#include "kernels/own_types.cuh"
#include "support/devices.hpp"
#include "support/values.hpp"

namespace peakline::test {
namespace {

template <class T>
struct IsUnder {
  T bound;
  __host__ __device__ bool operator()(const T& value) const { return value < bound; }
};

struct Magnitude {
  __device__ double operator()(short value) const { return abs(value); }
};

struct AddFloats {
  __device__ float operator()(float a, float b) const { return a + b; }
};

/// Writes five results a thread: the warp's sum and scan, and the block's sum and two scans.
template <unsigned Threads, class T>
__global__ void apply_pieces(const T* input, T* results) {
  __shared__ cu::BlockReduce<T, Threads> block_reduce;
  __shared__ cu::BlockScan<T, Threads> block_scan;
  const T value = input[threadIdx.x];
  const cu::Scanned<T> scanned = block_scan.scan(value, Then{}, T(0));
  const T total = block_reduce.reduce(value, Then{});
  T* own = results + 5 * threadIdx.x;
  own[0] = cu::warp_reduce(value, Then{});
  own[1] = cu::warp_scan(value, Then{}, T(0)).exclusive;
  own[2] = cu::warp_index() == 0 ? total : scanned.total;
  own[3] = scanned.exclusive;
  own[4] = scanned.inclusive;
}

class Templates : public OnDevice {
 protected:
  /// Calls `check(values, span)` for each size, and at offsets that spoil the span's alignment.
  template <class T, class Check>
  void for_each_size(const Check& check) {
    for (const std::size_t size :
         {0, 1, 2, 31, 127, 128, 129, 2559, 2560, 2561, 70'001, 1'100'000}) {
      for (const std::size_t offset : {0, 1}) {
        SCOPED_TRACE(testing::Message() << size << " of " << sizeof(T) << " bytes from " << offset);
        const std::vector<T> values = own_values<T>(sizeof(T) > 16 ? size % 100'000 : size);
        const Buffer<T> buffer(device(), values.size() + offset);
        upload(stream(), values, buffer.subspan(offset, values.size()));
        check(values, buffer.subspan(offset, values.size()));
      }
    }
  }

  template <class T>
  void expect_holds(Span<T> span, const std::vector<T>& expected) {
    std::vector<T> found(span.size(), T(0));
    download(stream(), span, std::span(found));
    EXPECT_EQ(first_difference(found, expected), expected.size());
  }

  template <class T>
  void expect_ordered_sums() {
    for_each_size<T>([&](std::vector<T> values, Span<T> span) {
      const Buffer<T> total(device(), 1);
      cu::reduce(stream(), span, total, Then{}, T(0));
      expect_holds<T>(total, {std::accumulate(values.begin(), values.end(), T(0), Then{})});

      const Buffer<T> separate(device(), values.size());
      cu::scan(stream(), span, separate, ScanKind::exclusive, Then{}, T(0));
      cu::scan(stream(), span, span, ScanKind::inclusive, Then{}, T(0));
      std::partial_sum(values.begin(), values.end(), values.begin(), Then{});
      expect_holds(span, values);
      values.insert(values.begin(), T(0));
      values.pop_back();
      expect_holds<T>(separate, values);
    });
  }

  template <class T>
  void expect_compaction() {
    for_each_size<T>([&](const std::vector<T>& values, Span<T> span) {
      const IsUnder<T> predicate{own_values<T>(1)[0]};
      const Buffer<std::uint64_t> count(device(), 1);
      fill_bytes(stream(), count, 0xA5);
      cu::compact(stream(), span, predicate, span, count);
      std::vector<T> expected = values;
      const auto end = std::copy_if(values.begin(), values.end(), expected.begin(), predicate);
      EXPECT_EQ(download(stream(), count)[0], static_cast<std::size_t>(end - expected.begin()));
      expect_holds(span, expected);
    });
  }

  template <class T>
  void expect_heap_checks() {
    for_each_size<T>([&](std::vector<T> values, Span<T> span) {
      const Buffer<std::uint64_t> length(device(), 1);
      const Buffer<std::uint8_t> answer(device(), 1);
      const auto size = static_cast<std::ptrdiff_t>(values.size());
      for (const std::ptrdiff_t heap_size : {size * 2 / 3, size}) {
        std::make_heap(values.begin(), values.begin() + heap_size);
        upload(stream(), values, span);
        cu::is_heap_until(stream(), span, length);
        cu::is_heap(stream(), span, answer);
        const std::ptrdiff_t expected =
            std::is_heap_until(values.begin(), values.end()) - values.begin();
        EXPECT_EQ(download(stream(), length)[0], static_cast<std::size_t>(expected));
        EXPECT_EQ(download(stream(), answer)[0], expected == size ? 1 : 0);
      }
    });
  }

  template <unsigned Threads, class T>
  void expect_pieces() {
    const std::vector<T> values = own_values<T>(Threads);
    const auto input = on_device(values);
    const Buffer<T> results(device(), std::size_t{5} * Threads);
    apply_pieces<Threads><<<1, Threads, 0, cu::handle(stream())>>>(input.data(), results.data());
    const auto total = [&](unsigned first, unsigned last) {
      return std::accumulate(values.begin() + first, values.begin() + last, T(0), Then{});
    };
    std::vector<T> expected;
    for (unsigned thread = 0; thread < Threads; ++thread) {
      const unsigned warp = thread - thread % 32;
      expected.insert(expected.end(), {total(warp, warp + 32), total(warp, thread),
                                       total(0, Threads), total(0, thread), total(0, thread + 1)});
    }
    expect_holds<T>(results, expected);
  }
};
INSTANTIATE_TEST_SUITE_P(On, Templates, testing::Values("cuda:0"), back_end_name);

using ThreeBytes = Maps<std::uint8_t, 1>;
using TwelveBytes = Maps<std::uint32_t, 1>;
using Large = Maps<std::uint64_t, 4>;  // its entry on the board spans two lines

TEST_P(Templates, PiecesKeepTheOrderOfTheThreads) {
  expect_pieces<96, ThreeBytes>();
  expect_pieces<160, TwelveBytes>();
  expect_pieces<672, TwelveBytes>();
}

TEST_P(Templates, ScanAndReduceKeepTheOrderOfTheElements) {
  expect_ordered_sums<ThreeBytes>();
  expect_ordered_sums<Wide>();
  expect_ordered_sums<Large>();
}

TEST_P(Templates, CompactKeepsWhatThePredicateChoosesInPlace) {
  expect_compaction<ThreeBytes>();
  expect_compaction<Large>();
}

TEST_P(Templates, HeapChecksMatchTheStandardLibrary) {
  expect_heap_checks<TwelveBytes>();
  expect_heap_checks<Wide>();
}

TEST_P(Templates, TransformReduceSumsInTheOutputsType) {
  const auto values = exact_values<short>(1'000'003);
  const Buffer<double> total(device(), 1);
  cu::transform_reduce(stream(), on_device(values), total, Magnitude{}, cu::Sum<double>{}, 0);
  EXPECT_EQ(download(stream(), total)[0],
            std::accumulate(values.begin(), values.end(), 0.0,
                            [](double sum, short value) { return sum + std::abs(value); }));
}

TEST_P(Templates, FloatsGiveTheSameBitsEveryTimeAndAtAnyAlignment) {
  const std::vector<float> values = rounding_values(2'000'001);
  const Buffer<float> input(device(), values.size() + 3);
  const Buffer<float> output(device(), values.size() + 1);
  std::vector<float> first;
  for (std::size_t run = 0; run < 12; ++run) {
    const Span<float> span = input.subspan(run % 4, values.size());
    upload(stream(), values, span);
    cu::scan(stream(), span, output.subspan(1, span.size()), ScanKind::inclusive, AddFloats{}, 0);
    cu::reduce(stream(), span, output.subspan(0, 1), AddFloats{}, 0);
    first = run == 0 ? download(stream(), output) : first;
    EXPECT_TRUE(same_bits(download(stream(), output), first));
  }
}

TEST_P(Templates, RefuseRangesThatDoNotFitTogether) {
  const Buffer<float> buffer(device(), 8);
  const auto scan_to = [&](std::size_t first, std::size_t count) {
    return [&, first, count] {
      cu::scan(stream(), buffer.subspan(0, 4), buffer.subspan(first, count), ScanKind::inclusive,
               AddFloats{}, 0);
    };
  };
  expect_error<InvalidArgument>(scan_to(4, 3), "4 elements and the output 3");
  expect_error<InvalidArgument>(scan_to(1, 4), "overlap in part");
  expect_error<InvalidArgument>(
      [&] { cu::reduce(stream(), buffer, buffer.subspan(7, 1), AddFloats{}, 0); }, "overlap");
}

TEST(TemplatesOnTheCpu, AreRefused) {
  Stream stream{Device("cpu")};
  const Buffer<float> buffer(stream.device(), 2);
  expect_error<InvalidArgument>(
      [&] { cu::reduce(stream, buffer.subspan(0, 1), buffer.subspan(1, 1), AddFloats{}, 0); },
      "needs a CUDA device");
}

TEST_P(Templates, TheExampleGivesWhatASerialLoopDoes) {
  double average = 0;
  std::size_t high = 0;
  for (int i = 0; i < 1'000'000; ++i) {
    average = 0.99 * average + 0.01 * std::sin(0.001 * i);
    high += average > 0.9 ? 1 : 0;
  }
  const auto program =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("moving_average");
  std::ostringstream command;
  command << program;  // in quotes
  // NOLINTNEXTLINE(bugprone-command-processor): the path is this program's own folder
  FILE* output = popen(command.str().c_str(), "r");
  ASSERT_NE(output, nullptr);
  std::string line(200, '\0');
  line.resize(std::fread(line.data(), 1, line.size(), output));
  EXPECT_EQ(pclose(output), 0);
  EXPECT_THAT(line, testing::HasSubstr("peaks at 0.9951"));
  EXPECT_THAT(line, testing::EndsWith(std::to_string(high) + " readings\n"));
}

}  // namespace
}  // namespace peakline::test

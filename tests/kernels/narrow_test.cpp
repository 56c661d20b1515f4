// Reduce and scan on 8- and 16-bit types, and into wider ones.

#include <numeric>

#include "kernels/reduce/reference.hpp"
#include "kernels/scan/reference.hpp"
#include "kernels/scan/scan.hpp"
#include "support/elements.hpp"

namespace peakline::test {
namespace {

using detail::reference_reduce;
using detail::reference_scan;

template <class Sum, class T>
std::vector<Sum> widened(const std::vector<T>& values) {
  return {values.data(), values.data() + values.size()};
}

class Narrow : public OnElements {
 protected:
  template <class Sum, class T>
  std::vector<Sum> scanned(const std::vector<T>& values, ScanKind kind, std::size_t from = 0,
                           std::size_t to = 0) {
    const Guarded<T> input(stream(), values, from);
    const Guarded<Sum> output(stream(), values.size(), to);
    scan(stream(), input.span(), output.span(), kind);
    return output.read();
  }

  template <class Sum, class T, class... Op>
  Sum reduced(const std::vector<T>& values, std::size_t offset, Op... op) {
    const Guarded<T> input(stream(), values, offset);
    const Guarded<Sum> output(stream(), 1, 1);
    reduce(stream(), input.span(), output.span(), op...);
    return output.read()[0];
  }

  /// The sums of a prefix are a prefix of the sums, so one reference serves every size.
  template <class T, class Sum>
  void expect_sums(std::size_t most_bytes) {
    std::vector<std::size_t> sizes = edge_sizes_within<Sum>(most_bytes);
    if constexpr (sizeof(T) < sizeof(Sum)) {
      const auto input_sizes = edge_sizes_within<T>(std::min<std::size_t>(most_bytes, 64 << 10));
      sizes.insert(sizes.end(), input_sizes.begin(), input_sizes.end());
    }
    const auto all = exact_values<T>(std::ranges::max(sizes) + 1);
    const auto before = reference_scan(widened<Sum>(all), ScanKind::exclusive);
    for (const std::size_t size : sizes) {
      const auto values = first_of(all, size);
      ASSERT_EQ(reduced<Sum>(values, 0), before[size]) << size << " elements";
      ASSERT_TRUE(same_bits(scanned<Sum>(values, ScanKind::exclusive), first_of(before, size)));
      ASSERT_TRUE(same_bits(scanned<Sum>(values, ScanKind::inclusive),
                            {before.data() + 1, before.data() + 1 + size}));
    }
  }

  void expect_reference_at_edge_sizes(std::size_t most_bytes) {
    for_each_widening("u8:u64 i16:i32",
                      [&]<class T, class Sum>(T, Sum) { expect_sums<T, Sum>(most_bytes); });
    for_each_element("u8", [&]<class T>(T) {
      if constexpr (sizeof(T) < 4) {
        expect_sums<T, T>(most_bytes);
        for (const std::size_t size : edge_sizes_within<T>(most_bytes)) {
          std::vector<T> values(size + 1, 1);
          values[size] = static_cast<T>(-2);
          values[size / 2] = 0;
          const std::vector<T> distinct{values[0], values[size / 2], values[size],
                                        values[size * 3 / 4]};
          for (const ReduceOp op : {ReduceOp::min, ReduceOp::max}) {
            ASSERT_EQ(reduced<T>(values, 0, op), reference_reduce(distinct, op)) << size;
            ASSERT_EQ(reduced<T>(std::vector<T>(), 0, op), reference_reduce<T>({}, op));
          }
        }
      }
    });
  }
};
INSTANTIATE_TEST_SUITE_P(On, Narrow, every_back_end(), back_end_name);

TEST_P(Narrow, SumsWrapUnlessTheyWiden) {
  const std::vector<std::uint8_t> ones(260, 1);
  std::vector<std::uint64_t> counting(260);
  std::iota(counting.begin(), counting.end(), 1);
  EXPECT_EQ(scanned<std::uint64_t>(ones, ScanKind::inclusive), counting);
  EXPECT_EQ(reduced<std::uint64_t>(ones, 0), 260U);
  EXPECT_EQ(scanned<std::uint8_t>(ones, ScanKind::inclusive).back(), 4);
  EXPECT_EQ(reduced<std::uint8_t>(ones, 0), 4);
}

TEST_P(Narrow, MatchesTheReferenceAroundEveryTileSize) {
  expect_reference_at_edge_sizes(every_size);
}

TEST_P(Narrow, AddsFloatsAsDoubles) {
  if (!device().info().has_f64 || tries_a_sample()) {
    GTEST_SKIP() << "it needs f64, and on an OpenCL CPU device PEAKLINE_LARGE_TESTS=1";
  }
  std::vector<float> values(100'001, 1);
  values[0] = 0x1p40F;
  EXPECT_EQ(reduced<double>(values, 0), 0x1p40 + 100'000);
  EXPECT_TRUE(same_bits(scanned<double>(values, ScanKind::inclusive),
                        reference_scan(widened<double>(values), ScanKind::inclusive)));
}

TEST_P(Narrow, MatchesTheStandardLibraryOnRandomRangesAtAnyOffset) {
  EXPECT_TRUE(rc::check([&] {
    const auto values = exact_values<std::uint8_t>(1 + any_under(std::size_t{2} << any_under(17)));
    auto sums = widened<std::uint64_t>(values);
    std::partial_sum(sums.data(), sums.data() + sums.size(), sums.data());
    RC_ASSERT(same_bits(
        scanned<std::uint64_t>(values, ScanKind::inclusive, any_under(16), any_under(16)), sums));
    RC_ASSERT(reduced<std::uint64_t>(values, any_under(16)) == sums.back());
    const Guarded<std::uint8_t> in_place(stream(), values, any_under(16));
    scan(stream(), in_place.span(), in_place.span(), ScanKind::inclusive);
    RC_ASSERT(same_bits(in_place.read(), reference_scan(values, ScanKind::inclusive)));
  }));
}

TEST_P(Narrow, RefusesAWideningScanOfAnotherLengthOrInPlace) {
  const auto sums = on_device<std::uint32_t>({3, 1, 4, 1});
  const Span<std::uint8_t> bytes(sums.bytes());
  expect_error<InvalidArgument>(
      [&] { scan(stream(), bytes.subspan(0, 4), sums.subspan(1, 3), ScanKind::inclusive); },
      "the input has 4 elements and the output 3");
  expect_error<InvalidArgument>(
      [&] { scan(stream(), bytes.subspan(0, 4), sums.subspan(0, 4), ScanKind::inclusive); },
      "overlap");
}

using CpuNarrow = Narrow;
INSTANTIATE_TEST_SUITE_P(On, CpuNarrow, testing::Values("cpu"), back_end_name);

TEST_P(CpuNarrow, MatchesTheReferenceInEveryInstructionSet) {
  for_each_instruction_set([&] { expect_reference_at_edge_sizes(small_sizes); });
}

using OpenClNarrow = Narrow;
INSTANTIATE_TEST_SUITE_P(On, OpenClNarrow, testing::Values("opencl:0"), back_end_name);

TEST_P(OpenClNarrow, WidensInTheShapeForOtherDevices) {
  const auto values = exact_values<std::int8_t>(100'003);
  const auto input = on_device(values);
  const Buffer<int> output(device(), values.size());
  detail::scan_opencl(
      stream(),
      {detail::ElementType::i8, detail::ElementType::i32, input.bytes(), output.bytes(), true},
      other_shape());
  EXPECT_TRUE(same_bits(download(stream(), output),
                        reference_scan(widened<int>(values), ScanKind::inclusive)));
}

}  // namespace
}  // namespace peakline::test

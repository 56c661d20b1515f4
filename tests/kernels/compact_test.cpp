#include "kernels/compact/compact.hpp"

#include <array>
#include <future>
#include <limits>
#include <numeric>

#include "kernels/compact/reference.hpp"
#include "support/elements.hpp"

namespace peakline::test {
namespace {

using detail::reference_compact;
using testing::ElementsAre;
using Flags = std::vector<std::uint8_t>;

/// About `share` in 256 are set, to any value.
Flags random_flags(std::size_t count, unsigned share = 128) {
  Flags flags(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t bits = random_bits(~i);
    flags[i] = static_cast<std::uint8_t>(bits % 256 < share ? 1U << (bits >> 61U) : 0U);
  }
  return flags;
}

struct Placement {
  std::size_t input = 0;
  std::size_t flags = 0;
  std::size_t output = 0;
  bool in_place = false;
};

class Compact : public OnElements {
 protected:
  /// What `call(input, output, count)` keeps. It may touch nothing else but an input in place.
  template <class T, class Call>
  std::vector<T> kept_by(const std::vector<T>& values, Placement at, const Call& call) {
    const Guarded<T> input(stream(), values, at.input);
    const Guarded<T> output(stream(), values.size(), at.output);
    const Guarded<std::uint64_t> count(stream(), 1, 1);
    call(input.span(), at.in_place ? input.span() : output.span(), count.span());
    EXPECT_LE(count.read()[0], values.size());
    const std::size_t kept = std::min<std::size_t>(count.read()[0], values.size());
    return at.in_place ? input.read(kept, values.size()) : output.read(kept, kept);
  }

  template <class T>
  std::vector<T> kept(const std::vector<T>& values, const Flags& flags, Placement at = {}) {
    const Guarded<std::uint8_t> marks(stream(), flags, at.flags);
    return kept_by(values, at, [&](Span<T> input, Span<T> output, Span<std::uint64_t> count) {
      compact(stream(), input, marks.span(), output, count);
    });
  }

  template <class T>
  std::vector<T> kept(const std::vector<T>& values, Compare compare, T operand, Placement at = {}) {
    return kept_by(values, at, [&](Span<T> input, Span<T> output, Span<std::uint64_t> count) {
      compact(stream(), input, compare, operand, output, count);
    });
  }

  /// Kernels move bits, so one type of each width stands for the others.
  void expect_reference_at_edge_sizes(std::size_t most_bytes) {
    const auto expect = [this, most_bytes]<class T>(T operand) {
      const auto sizes = edge_sizes_within<T>(most_bytes);
      const auto all = exact_values<T>(sizes.back());
      const Flags all_flags = random_flags(sizes.back());
      for (const std::size_t size : sizes) {
        const auto values = first_of(all, size);
        const Flags flags = first_of(all_flags, size);
        ASSERT_TRUE(same_bits(this->kept(values, flags, {.in_place = size % 3 == 0}),
                              reference_compact(values, flags)))
            << size;
        ASSERT_TRUE(same_bits(kept(values, Compare::less, operand, {.in_place = size % 3 == 1}),
                              reference_compact(values, Compare::less, operand)))
            << size;
      }
    };
    expect(std::int8_t{9});
    expect(std::uint16_t{40'000});
    expect(-7.0F);
    expect(std::int64_t{-5});
  }
};
INSTANTIATE_TEST_SUITE_P(On, Compact, every_back_end(), back_end_name);

TEST_P(Compact, KeepsTheChosenElementsInOrder) {
  EXPECT_THAT(kept<int>({3, 1, 4, 1, 5}, Flags{1, 0, 255, 0, 2}), ElementsAre(3, 4, 5));
  EXPECT_THAT(kept<int>({3, -1, 4, 0, 5}, Compare::greater, 0), ElementsAre(3, 4, 5));
}

TEST_P(Compact, MatchesTheReferenceAroundEveryTileSize) {
  expect_reference_at_edge_sizes(every_size);
}

TEST_P(Compact, ComparesAsTheLanguageDoesAtEveryTypesLimits) {
  for_each_element("i8 u8 i16 u16 i32 u32 i64 u64 f32 f64", [&]<class T>(T) {
    using Limits = std::numeric_limits<T>;
    std::vector<T> special{0,
                           1,
                           static_cast<T>(-1),
                           Limits::max() / 2,
                           Limits::max() / 2 + 1,
                           Limits::lowest(),
                           Limits::max()};
    if constexpr (std::is_floating_point_v<T>) {
      special.insert(special.end(),
                     {-T{0}, Limits::denorm_min(), -Limits::denorm_min(), Limits::infinity(),
                      -Limits::infinity(), Limits::quiet_NaN(), -Limits::quiet_NaN()});
    }
    std::vector<T> values(150);
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = special[i % special.size()];
    }
    for (const T operand : special) {
      for (const Compare compare : {Compare::less, Compare::less_equal, Compare::greater,
                                    Compare::greater_equal, Compare::equal, Compare::not_equal}) {
        ASSERT_TRUE(
            same_bits(kept(values, compare, operand), reference_compact(values, compare, operand)))
            << "comparison " << static_cast<int>(compare) << " with " << +operand;
      }
    }
  });
}

TEST_P(Compact, WorksAtAnyOffsetAndTouchesNothingElse) {
  const auto bytes = exact_values<std::uint8_t>(70'001);
  const auto words = exact_values<int>(bytes.size());
  const Flags flags = random_flags(bytes.size());
  const auto flagged = reference_compact(bytes, flags);
  const auto negative = reference_compact(words, Compare::less, 0);
  for (std::size_t offset = 0; offset < 16; ++offset) {
    const Placement at{offset, offset * 7 % 16, 15 - offset, offset % 3 == 0};
    EXPECT_TRUE(same_bits(kept(bytes, flags, at), flagged)) << offset;
    EXPECT_TRUE(same_bits(kept(words, Compare::less, 0, at), negative)) << offset;
  }
}

TEST_P(Compact, MatchesTheStandardLibraryOnRandomRanges) {
  EXPECT_TRUE(rc::check([&](bool in_place) {
    const auto values =
        exact_values<std::int64_t>(any_under(std::size_t{2} << any_under(17)), any_under(99));
    const Placement at{any_under(16), any_under(16), any_under(16), in_place};
    const Flags flags =
        random_flags(values.size(), std::array{0U, 1U, 128U, 255U, 256U}.at(any_under(5)));
    RC_ASSERT(same_bits(kept(values, flags, at), reference_compact(values, flags)));
    const auto compare = static_cast<Compare>(any_under(6));
    const std::int64_t operand = values.empty() ? 0 : values[any_under(values.size())];
    RC_ASSERT(
        same_bits(kept(values, compare, operand, at), reference_compact(values, compare, operand)));
  }));
}

TEST_P(Compact, KeepsTheEvenValuesInPlaceBesideABusyStream) {
  std::vector<int> values(std::size_t{1} << 22U);
  std::iota(values.begin(), values.end(), 0);
  Flags is_even(values.size());
  std::vector<int> even(values.size() / 2);
  for (std::size_t i = 0; i < even.size(); ++i) {
    is_even[2 * i] = 1;
    even[i] = values[2 * i];
  }
  auto busy = std::async(std::launch::async, [&] {
    Stream other(device());
    const Buffer<int> buffer(device(), values.size());
    const Buffer<std::uint64_t> count(device(), 1);
    for (int run = 0; run < 12; ++run) {
      upload(other, values, buffer);
      compact(other, buffer, Compare::greater_equal, run, buffer, count);
      EXPECT_THAT(download(other, count),
                  ElementsAre(values.size() - static_cast<std::size_t>(run)));
    }
  });
  for (int run = 0; run < 3; ++run) {
    EXPECT_TRUE(same_bits(kept(values, is_even, {.in_place = true}), even));
  }
  busy.get();
}

TEST_P(Compact, HandlesAnArrayLargerThanTheCache) {
  const auto values = exact_values<std::int64_t>(
      std::clamp<std::size_t>(device().info().cache_bytes / 15, 1'000'001, 8'000'001));
  const auto expected = reference_compact(values, Compare::less, std::int64_t{0});
  for (const bool in_place : {false, true}) {
    EXPECT_TRUE(
        same_bits(kept(values, Compare::less, std::int64_t{0}, {3, 0, 5, in_place}), expected));
  }
}

TEST_P(Compact, RefusesRangesThatDoNotFitTogether) {
  const auto values = on_device<std::uint64_t>({3, 1, 4, 1, 5});
  const auto bytes = on_device<std::uint8_t>({1, 0, 1, 1});
  const Buffer<std::uint64_t> count(device(), 2);
  const auto refuses = [&](Span<std::uint64_t> output, std::size_t flags, Span<std::uint64_t> to,
                           const char* cause) {
    expect_error<InvalidArgument>(
        [&] { compact(stream(), values.subspan(0, 2), bytes.subspan(0, flags), output, to); },
        cause);
  };
  refuses(values.subspan(1, 2), 2, count.subspan(0, 1), "overlap in part");
  refuses(values.subspan(2, 3), 2, count.subspan(0, 1), "has 2 elements and the output 3");
  refuses(values.subspan(2, 2), 3, count.subspan(0, 1), "has 2 elements and the flags 3");
  refuses(values.subspan(2, 2), 2, count, "the count must hold one element, not 2");
  refuses(values.subspan(2, 2), 2, values.subspan(1, 1), "the input and the count overlap");
  refuses(values.subspan(2, 2), 2, values.subspan(3, 1), "the output and the count overlap");
  expect_error<InvalidArgument>(
      [&] { compact(stream(), bytes, bytes, bytes, count.subspan(0, 1)); },
      "the flags and the output overlap");
  EXPECT_THAT(download(stream(), values), ElementsAre(3, 1, 4, 1, 5));
}

TEST_P(Compact, CountsPast32Bits) {
  constexpr std::size_t size = (std::size_t{1} << 32U) + 5;
  if (!wants_large_tests()) {
    GTEST_SKIP() << "it needs 4 GiB; set PEAKLINE_LARGE_TESTS=1";
  }
  if (size > device().info().largest_buffer_bytes) {
    GTEST_SKIP() << "the device has no buffer of 4 GiB";
  }
  const Buffer<std::uint8_t> values(device(), size);
  const Buffer<std::uint64_t> count(device(), 1);
  const auto plant = [&] {
    fill_bytes(stream(), values, 0);
    upload(stream(), Flags{7}, values.subspan(0, 1));
    upload(stream(), Flags{8}, values.subspan(std::size_t{1} << 31U, 1));
    upload(stream(), Flags{9}, values.subspan(size - 1, 1));
  };
  plant();
  compact(stream(), values, Compare::not_equal, 0, values, count);
  EXPECT_THAT(download(stream(), count), ElementsAre(3));
  EXPECT_THAT(download(stream(), values.subspan(0, 3)), ElementsAre(7, 8, 9));
  plant();
  compact(stream(), values, Compare::not_equal, 7, values, count);
  EXPECT_THAT(download(stream(), count), ElementsAre(size - 1));
  EXPECT_THAT(download(stream(), values.subspan(size - 3, 2)), ElementsAre(0, 9));
}

using CpuCompact = Compact;
INSTANTIATE_TEST_SUITE_P(On, CpuCompact, testing::Values("cpu"), back_end_name);

TEST_P(CpuCompact, MatchesTheReferenceInEveryInstructionSet) {
  for_each_instruction_set([&] { expect_reference_at_edge_sizes(small_sizes); });
}

using OpenClCompact = Compact;
INSTANTIATE_TEST_SUITE_P(On, OpenClCompact, testing::Values("opencl:0"), back_end_name);

TEST_P(OpenClCompact, MatchesTheReferenceInOtherShapes) {
  const auto expect = [&]<class T>(T operand, const detail::OpenClShape& shape) {
    const auto all = exact_values<T>(edge_sizes<T>().back());
    const Flags all_flags = random_flags(all.size());
    const auto marks = on_device(all_flags);
    constexpr auto type = detail::element_type_of<T>();
    for (const std::size_t size : edge_sizes<T>()) {
      const auto values = first_of(all, std::max<std::size_t>(size, 1));
      const bool by_flags = size % 3 == 0;
      const auto found = kept_by(
          values, {size % 4, 0, 1, size % 2 == 1}, [&](auto input, auto output, auto count) {
            detail::compact_opencl(
                stream(),
                {type, input.bytes(), marks.subspan(0, by_flags ? size : 0).bytes(),
                 detail::run_kept_by(type, Compare::less, &operand), output.bytes(), count.bytes()},
                shape);
          });
      ASSERT_TRUE(same_bits(found, by_flags && size != 0
                                       ? reference_compact(values, all_flags)
                                       : reference_compact(values, Compare::less, operand)))
          << size;
    }
  };
  // Tiles this small make an array in place take several slabs.
  expect(std::int16_t{0}, {.group_size = 16, .rows = 1, .vector_bytes = 16});
  if (!tries_a_sample()) {
    expect(0.0F, other_shape());
    expect(std::int8_t{0}, other_shape());
  }
}

}  // namespace
}  // namespace peakline::test

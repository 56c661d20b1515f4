#include "kernels/arg_reduce/arg_reduce.hpp"

#include <limits>

#include "kernels/arg_reduce/reference.hpp"
#include "support/elements.hpp"

namespace peakline::test {
namespace {

using detail::reference_extreme_index;

class ArgReduce : public OnElements {
 protected:
  /// The index. The value must have the very bits of the element there.
  template <class T>
  std::uint64_t index_of(const std::vector<T>& values, ReduceOp op, std::size_t offset = 0) {
    const Guarded<T> input(stream(), values, offset);
    const Guarded<T> value(stream(), 1, 1);
    const Guarded<std::uint64_t> index(stream(), 1, 1);
    (op == ReduceOp::min ? arg_min<T> : arg_max<T>)(stream(), input.span(), value.span(),
                                                    index.span());
    const std::uint64_t found = index.read()[0];
    EXPECT_TRUE(same_bits(value.read(), {values.at(found)}));
    return found;
  }

  /// Random values, in which narrow types tie often; then one extreme as the last element.
  void expect_reference_at_edge_sizes(std::size_t most_bytes) {
    for_each_element("u8 f32", [&]<class T>(T) {
      const auto sizes = edge_sizes_within<T>(most_bytes);
      const auto all = exact_values<T>(sizes.back());
      for (const std::size_t size : sizes) {
        const ReduceOp op = size % 3 == 0 ? ReduceOp::max : ReduceOp::min;
        const auto values = first_of(all, std::max<std::size_t>(size, 1));
        ASSERT_EQ(index_of(values, op), reference_extreme_index(values, op)) << size;
        std::vector<T> level(values.size(), 1);
        level.back() =
            op == ReduceOp::min ? std::numeric_limits<T>::lowest() : std::numeric_limits<T>::max();
        ASSERT_EQ(index_of(level, op), level.size() - 1);
      }
    });
  }
};
INSTANTIATE_TEST_SUITE_P(On, ArgReduce, every_back_end(), back_end_name);

TEST_P(ArgReduce, GivesTheFirstOfEqualExtremes) {
  EXPECT_EQ(index_of<float>({3, 1, 4, 1, 4}, ReduceOp::min), 1U);
  EXPECT_EQ(index_of<float>({3, 1, 4, 1, 4}, ReduceOp::max), 2U);
}

TEST_P(ArgReduce, MatchesTheReferenceAroundEveryTileSize) {
  expect_reference_at_edge_sizes(every_size);
}

TEST_P(ArgReduce, TakesInfinitiesAsValues) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  EXPECT_EQ(index_of(std::vector(10, infinity), ReduceOp::min), 0U);
  EXPECT_EQ(index_of(std::vector(300'000, -infinity), ReduceOp::max), 0U);
}

TEST_P(ArgReduce, TiesTheTwoZeros) {
  for (const std::size_t later : {70'002U, 299'999U}) {
    for (const float sign : {1.0F, -1.0F}) {
      std::vector<float> values(300'000, sign);
      values[70'001] = sign * 0.0F;
      values[later] = sign * -0.0F;
      EXPECT_EQ(index_of(values, sign > 0 ? ReduceOp::min : ReduceOp::max), 70'001U);
    }
  }
}

TEST_P(ArgReduce, GivesTheFirstNan) {
  auto values = exact_values<float>(300'000);
  float nan = std::numeric_limits<float>::quiet_NaN();
  for (const std::size_t at : {299'999U, 70'002U, 70'001U, 0U}) {
    values[at] = nan = -nan;
    EXPECT_EQ(index_of(values, ReduceOp::min), at);
    EXPECT_EQ(index_of(values, ReduceOp::max), at);
  }
}

TEST_P(ArgReduce, MatchesTheStandardLibraryOnRandomRangesAtAnyOffset) {
  EXPECT_TRUE(rc::check([&](bool wants_max) {
    auto values = exact_values<float>(1 + any_under(std::size_t{2} << any_under(18)));
    for (std::size_t planted = any_under(4); planted > 0; --planted) {
      values[any_under(values.size())] = wants_max ? 1000 : -1000;
    }
    const ReduceOp op = wants_max ? ReduceOp::max : ReduceOp::min;
    RC_ASSERT(index_of(values, op, any_under(16)) == reference_extreme_index(values, op));
  }));
}

TEST_P(ArgReduce, RefusesAnEmptyInputAndResultsThatAreNotSeparate) {
  const auto values = on_device<std::uint64_t>({3, 1, 4});
  const auto refuses = [&](std::size_t size, std::size_t value, std::size_t index,
                           const char* cause) {
    expect_error<InvalidArgument>(
        [&] {
          arg_min(stream(), values.subspan(0, size), values.subspan(value, 1),
                  values.subspan(index, 1));
        },
        cause);
  };
  refuses(0, 1, 2, "arg_min: the input is empty");
  refuses(1, 0, 2, "the input and the value overlap");
  refuses(1, 1, 0, "the input and the index overlap");
  refuses(1, 1, 1, "the value and the index overlap");
}

using CpuArgReduce = ArgReduce;
INSTANTIATE_TEST_SUITE_P(On, CpuArgReduce, testing::Values("cpu"), back_end_name);

TEST_P(CpuArgReduce, MatchesTheReferenceInEveryInstructionSet) {
  for_each_instruction_set([&] { expect_reference_at_edge_sizes(small_sizes); });
}

using OpenClArgReduce = ArgReduce;
INSTANTIATE_TEST_SUITE_P(On, OpenClArgReduce, testing::Values("opencl:0"), back_end_name);

TEST_P(OpenClArgReduce, MatchesTheReferenceInTheShapeForOtherDevices) {
  std::vector<int> values(100'003);
  const Buffer<int> value(device(), 1);
  const Buffer<std::uint64_t> index(device(), 1);
  for (const std::size_t at : {100'002U, 70'001U, 70'000U, 69'990U, 7U}) {
    values[at] = -1;
    const auto input = on_device(values);
    detail::arg_reduce_opencl(
        stream(),
        {detail::ElementType::i32, input.bytes(), value.bytes(), index.bytes(), ReduceOp::min},
        other_shape());
    EXPECT_EQ(download(stream(), index)[0], at);
  }
}

}  // namespace
}  // namespace peakline::test

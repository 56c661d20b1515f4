#include "kernels/transform_reduce/transform_reduce.hpp"

#include <cmath>
#include <limits>
#include <numeric>

#include "kernels/transform_reduce/reference.hpp"
#include "support/elements.hpp"

namespace peakline::test {
namespace {

using detail::reference_sum_of_products;
using detail::reference_transform_reduce;

/// Floats are so small that the sum of their squares is exact.
template <class T>
std::vector<T> exact_factors(std::size_t count, std::size_t seed = 0) {
  std::vector<T> values = exact_values<T>(count, seed);
  if constexpr (std::is_floating_point_v<T>) {
    for (T& value : values) {
      value = std::trunc(value / 16);
    }
  }
  return values;
}

class TransformReduce : public OnElements {
 protected:
  template <class T>
  T reduced(const std::vector<T>& values, Transform transform, ReduceOp op = ReduceOp::sum,
            std::size_t offset = 0) {
    const Guarded<T> input(stream(), values, offset);
    const Guarded<T> output(stream(), 1, 1);
    transform_reduce(stream(), input.span(), output.span(), transform, op);
    return output.read()[0];
  }

  template <class T>
  T dot(const std::vector<T>& left, const std::vector<T>& right, std::size_t left_offset = 0,
        std::size_t right_offset = 0) {
    const Guarded<T> first(stream(), left, left_offset);
    const Guarded<T> second(stream(), right, right_offset);
    const Guarded<T> output(stream(), 1, 1);
    transform_reduce(stream(), first.span(), second.span(), output.span());
    return output.read()[0];
  }

  template <class T>
  void expect_reference(const std::vector<T>& values, const std::vector<T>& factors) {
    ASSERT_EQ(dot(values, factors), reference_sum_of_products(values, factors));
    // The operators share their loops, so the sum alone takes the largest sizes.
    const bool sums_only = values.size() > 20'000 || (tries_a_sample() && sizeof(T) == 8);
    for (const ReduceOp op : {ReduceOp::sum, ReduceOp::min, ReduceOp::max}) {
      for (const Transform transform : {Transform::square, Transform::absolute}) {
        if (op == ReduceOp::sum || !sums_only) {
          ASSERT_EQ(reduced(values, transform, op),
                    reference_transform_reduce(values, transform, op));
        }
      }
    }
  }

  void expect_reference_at_edge_sizes(std::size_t most_bytes) {
    for_each_element("f32 i64 u64", [&]<class T>(T) {
      if constexpr (sizeof(T) >= 4) {
        const auto sizes = edge_sizes_within<T>(most_bytes);
        const auto values = exact_factors<T>(sizes.back());
        const auto factors = exact_factors<T>(sizes.back(), 1);
        for (const std::size_t size : sizes) {
          ASSERT_NO_FATAL_FAILURE(expect_reference(first_of(values, size), first_of(factors, size)))
              << size << " elements";
        }
      }
    });
  }
};
INSTANTIATE_TEST_SUITE_P(On, TransformReduce, every_back_end(), back_end_name);

TEST_P(TransformReduce, GivesNormsAndTheDotProduct) {
  EXPECT_EQ(reduced<float>({3, -4}, Transform::square), 25);
  EXPECT_EQ(reduced<float>({3, -4}, Transform::absolute), 7);
  EXPECT_EQ(reduced<float>({3, -4}, Transform::absolute, ReduceOp::max), 4);
  EXPECT_EQ(reduced<float>({3, -4}, Transform::square, ReduceOp::min), 9);
  EXPECT_EQ(dot<float>({3, -4}, {2, 5}), -14);
}

TEST_P(TransformReduce, MatchesTheReferenceAroundEveryTileSize) {
  expect_reference_at_edge_sizes(every_size);
}

TEST_P(TransformReduce, WrapsTheMagnitudeOfTheLowestInteger) {
  constexpr auto lowest = std::numeric_limits<std::int64_t>::lowest();
  EXPECT_EQ(reduced(std::vector<std::int64_t>(101, lowest), Transform::absolute), lowest);
}

TEST_P(TransformReduce, GivesNanWhereverOneLies) {
  for (const std::size_t at : {0U, 70'001U, 199'999U}) {
    std::vector<float> values(200'000, 1);
    values[at] = std::numeric_limits<float>::quiet_NaN();
    for (const ReduceOp op : {ReduceOp::sum, ReduceOp::min, ReduceOp::max}) {
      EXPECT_TRUE(std::isnan(reduced(values, Transform::absolute, op))) << at;
    }
  }
}

TEST_P(TransformReduce, GivesFloatsTheSameBitsAtEveryOffset) {
  const auto values = rounding_values(300'001);
  const float squares = reduced(values, Transform::square);
  const float products = dot(values, values);
  for (std::size_t offset = 0; offset < 16; ++offset) {
    EXPECT_EQ(reduced(values, Transform::square, ReduceOp::sum, offset), squares);
    EXPECT_EQ(dot(values, values, offset, offset / 2), products);
  }
}

TEST_P(TransformReduce, MatchesTheStandardLibraryOnRandomRanges) {
  EXPECT_TRUE(rc::check([&] {
    const auto left = exact_values<std::uint64_t>(any_under(std::size_t{2} << any_under(17)));
    const auto right = exact_values<std::uint64_t>(left.size(), any_under(99));
    RC_ASSERT(
        dot(left, right, any_under(16), any_under(16)) ==
        std::inner_product(left.data(), left.data() + left.size(), right.data(), std::uint64_t{0}));
  }));
}

TEST_P(TransformReduce, RefusesRangesThatDoNotFitTogether) {
  const auto values = on_device<int>({3, 1, 4, 1});
  const auto refuses = [&](Span<int> right, Span<int> output, const char* cause) {
    expect_error<InvalidArgument>(
        [&] { transform_reduce(stream(), values.subspan(0, 1), right, output); }, cause);
  };
  refuses(values.subspan(1, 2), values.subspan(3, 1), "has 1 elements and the right 2");
  refuses(values.subspan(1, 1), values.subspan(2, 2), "one element, not 2");
  refuses(values.subspan(1, 1), values.subspan(0, 1), "overlap");
  refuses(values.subspan(1, 1), values.subspan(1, 1), "overlap");
}

using CpuTransformReduce = TransformReduce;
INSTANTIATE_TEST_SUITE_P(On, CpuTransformReduce, testing::Values("cpu"), back_end_name);

TEST_P(CpuTransformReduce, MatchesTheReferenceInEveryInstructionSet) {
  for_each_instruction_set([&] { expect_reference_at_edge_sizes(small_sizes); });
}

using OpenClTransformReduce = TransformReduce;
INSTANTIATE_TEST_SUITE_P(On, OpenClTransformReduce, testing::Values("opencl:0"), back_end_name);

TEST_P(OpenClTransformReduce, MatchesTheReferenceInTheShapeForOtherDevices) {
  const auto left = exact_values<int>(100'003);
  const auto right = exact_values<int>(left.size(), 1);
  const auto first = on_device(left);
  const auto second = on_device(right);
  const Buffer<int> output(device(), 1);
  detail::transform_reduce_opencl(stream(),
                                  {detail::ElementType::i32, first.bytes(), second.bytes(),
                                   output.bytes(), Transform::square, ReduceOp::sum},
                                  other_shape());
  EXPECT_EQ(download(stream(), output)[0], reference_sum_of_products(left, right));
}

}  // namespace
}  // namespace peakline::test

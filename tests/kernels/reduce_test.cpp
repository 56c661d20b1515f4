#include "kernels/reduce/reduce.hpp"

#include <rapidcheck.h>

#include <cmath>
#include <limits>

#include "kernels/opencl/tile.hpp"
#include "kernels/reduce/reference.hpp"
#include "support/devices.hpp"
#include "support/values.hpp"

namespace peakline::test {
namespace {

using detail::reference_reduce;

constexpr std::array every_op{ReduceOp::sum, ReduceOp::min, ReduceOp::max};
constexpr float float_infinity = std::numeric_limits<float>::infinity();

class Reduce : public OnDevice {
 protected:
  /// The input starts `offset` elements into its buffer, and the output lies between two guards.
  template <class T>
  T reduced(const std::vector<T>& values, ReduceOp op, std::size_t offset = 0) {
    const Buffer<T> around(device(), values.size() + 32);
    fill_bytes(stream(), around, 0x7E);
    upload(stream(), values, around.subspan(offset, values.size()));
    const auto outputs = on_device<T>({1, 2, 3});
    reduce(stream(), around.subspan(offset, values.size()), outputs.subspan(1, 1), op);
    const std::vector<T> found = download(stream(), outputs);
    EXPECT_THAT(found, testing::ElementsAre(1, testing::_, 3));
    return found[1];
  }

  void expect_reference_at_edge_sizes() {
    for_each_type([&]<class T>(T) {
      for (const std::size_t size : edge_sizes<T>()) {
        const auto values = exact_values<T>(size);
        for (const ReduceOp op : every_op) {
          ASSERT_EQ(reduced(values, op), reference_reduce(values, op)) << size << " elements";
        }
      }
    });
  }
};
INSTANTIATE_TEST_SUITE_P(On, Reduce, every_back_end(), back_end_name);

TEST_P(Reduce, GivesTheSumMinimumAndMaximum) {
  EXPECT_EQ(reduced<int>({3, -1, 4}, ReduceOp::sum), 6);
  EXPECT_EQ(reduced<int>({3, -1, 4}, ReduceOp::min), -1);
  EXPECT_EQ(reduced<int>({-3, -1, -4}, ReduceOp::max), -1);
}

TEST_P(Reduce, MatchesTheReferenceAroundEveryTileSize) { expect_reference_at_edge_sizes(); }

TEST_P(Reduce, GivesTheIdentityForASpanOfNothing) {
  const Buffer<float> output(device(), 1);
  reduce(stream(), Span<float>(), output, ReduceOp::max);
  EXPECT_EQ(download(stream(), output)[0], -float_infinity);
}

TEST_P(Reduce, TakesInfinitiesAsValues) {
  EXPECT_EQ(reduced(std::vector(10, float_infinity), ReduceOp::min), float_infinity);
  EXPECT_EQ(reduced(std::vector(10, -float_infinity), ReduceOp::max), -float_infinity);
}

TEST_P(Reduce, GivesNanWhereverOneLies) {
  for (const std::size_t at : {0U, 5U, 70'001U, 299'999U}) {
    auto values = exact_values<float>(300'000);
    values[at] = std::numeric_limits<float>::quiet_NaN();
    for (const ReduceOp op : every_op) {
      EXPECT_TRUE(std::isnan(reduced(values, op))) << at;
    }
  }
}

TEST_P(Reduce, FindsAnExtremePlantedAnywhereAtAnyOffset) {
  EXPECT_TRUE(rc::check([&] {
    const auto up_to = [](std::size_t end) {
      return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, end));
    };
    auto values = exact_values<float>(1 + up_to(std::size_t{2} << up_to(20)));
    values[up_to(values.size())] = -1000;
    RC_ASSERT(reduced(values, ReduceOp::min, up_to(16)) == -1000);
    RC_ASSERT(reduced(values, ReduceOp::sum, up_to(16)) == reference_reduce(values, ReduceOp::sum));
  }));
}

TEST_P(Reduce, GivesFloatsTheSameBitsEveryTimeAndAtEveryOffset) {
  const auto values = rounding_values(6'000'001);
  const float first = reduced(values, ReduceOp::sum);
  for (std::size_t offset = 0; offset < 16; ++offset) {
    EXPECT_EQ(reduced(values, ReduceOp::sum, offset), first);
  }
}

TEST_P(Reduce, RefusesAnOutputThatIsNotOneSeparateElement) {
  const auto values = on_device<int>({3, 1, 4});
  expect_error<InvalidArgument>(
      [&] { reduce(stream(), values.subspan(0, 1), values.subspan(1, 2)); }, "one element, not 2");
  expect_error<InvalidArgument>([&] { reduce(stream(), values, values.subspan(1, 1)); }, "overlap");
}

using CpuReduce = Reduce;
INSTANTIATE_TEST_SUITE_P(On, CpuReduce, testing::Values("cpu"), back_end_name);

TEST_P(CpuReduce, MatchesTheReferenceInEveryInstructionSet) {
  for_each_instruction_set([&] { expect_reference_at_edge_sizes(); });
}

using OpenClReduce = Reduce;
INSTANTIATE_TEST_SUITE_P(On, OpenClReduce, testing::Values("opencl:0"), back_end_name);

TEST_P(OpenClReduce, MatchesTheReferenceInOtherShapes) {
  // The second has tiles so small that the partial results take several rounds, and a group whose
  // size is no power of 16.
  for (const detail::OpenClShape& shape :
       {device().info().is_cpu ? detail::gpu_shape : detail::cpu_shape,
        detail::OpenClShape{.group_size = 32, .rows = 1, .vector_bytes = 16}}) {
    for (const std::size_t size : edge_sizes<int>()) {
      const auto values = exact_values<int>(size);
      const auto input = on_device(values);
      const Buffer<int> output(device(), 1);
      for (const ReduceOp op : every_op) {
        detail::reduce_opencl(
            stream(),
            {detail::ElementType::i32, detail::ElementType::i32, input.bytes(), output.bytes(), op},
            shape);
        ASSERT_EQ(download(stream(), output)[0], reference_reduce(values, op))
            << size << " elements";
      }
    }
  }
}

}  // namespace
}  // namespace peakline::test

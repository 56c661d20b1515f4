#include <limits>

#include "lu/on_device.hpp"

namespace peakline::test {
namespace {

using LuArguments = LuOnDevice;
INSTANTIATE_TEST_SUITE_P(On, LuArguments, every_back_end(), back_end_name);

TEST_P(LuArguments, MayBeEmpty) {
  const auto info = on_device<std::int32_t>({7, 7});
  lu<float>(stream(), {}, {.n = 5, .batch = 0}, {}, {});
  lu<float>(stream(), {}, {.n = 0, .batch = 2}, {}, info);
  EXPECT_THAT(download(stream(), info), testing::ElementsAre(0, 0));

  const auto factors = on_device<float>({2, 4});
  lu_solve<float>(stream(), {}, {.n = 5, .batch = 0}, {}, {});
  lu_solve<float>(stream(), {}, {.n = 0, .batch = 2}, {}, {});
  lu_solve<float>(stream(), factors, {.n = 1, .batch = 2}, info, {}, {.count = 0});
}

TEST_P(LuArguments, AreRefusedWithTheCause) {
  const Buffer<float> matrices(device(), 18);
  const Buffer<float> sides(device(), 6);
  const Buffer<std::int32_t> pivots(device(), 6);
  const Buffer<std::int32_t> info(device(), 2);
  const auto refuses = [&](Matrices shape, Span<std::int32_t> flags, const char* cause) {
    expect_error<InvalidArgument>([&] { lu(stream(), matrices, shape, pivots, flags); }, cause);
  };
  refuses({.n = 3, .leading = 2, .batch = 2}, info, "leading dimension of 2, but 3 rows");
  refuses({.n = 3, .leading = 4, .batch = 2}, info, "18 elements, too few for 2 of 3 x 3");
  refuses({.n = 2, .batch = 2}, info, "`pivots` has 6 elements, but n * batch is 4");
  refuses({.n = 3, .batch = 2}, {}, "`info` has 0 elements, but the batch is 2");
  refuses({.n = 3, .batch = 2}, pivots.subspan(4, 2), "the pivots and the info overlap");
  refuses({.n = std::size_t{1} << 32U}, info, "the most is 2147483647");
  // n * batch wraps round to 6.
  refuses({.n = 2, .batch = (std::size_t{1} << 63U) + 3}, info, "too few");

  const auto refuses_sides = [&](Span<float> right, RightSides shape, const char* cause) {
    expect_error<InvalidArgument>(
        [&] { lu_solve(stream(), matrices, {.n = 3, .batch = 2}, pivots, right, shape); }, cause);
  };
  refuses_sides(sides, {.count = 2}, "right sides have 6 elements, too few for 2 of 3 x 2");
  refuses_sides(sides, {.count = std::numeric_limits<std::size_t>::max()}, "too few");
  refuses_sides(sides, {.leading = 1}, "leading dimension of 1, but 3 rows");
  refuses_sides(matrices.subspan(0, 6), {}, "the matrices and the right sides overlap");
}

}  // namespace
}  // namespace peakline::test

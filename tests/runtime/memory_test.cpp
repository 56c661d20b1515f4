#include <limits>

#include "support/devices.hpp"
#include "support/values.hpp"

namespace peakline::test {
namespace {

using Memory = OnDevice;
using testing::ElementsAre;
INSTANTIATE_TEST_SUITE_P(On, Memory, every_device(), back_end_name);

TEST_P(Memory, SurvivesTheRoundTrip) {
  for (const std::size_t count : {0U, 1U, 1'000'003U}) {
    const auto values = exact_values<std::int32_t>(count);
    EXPECT_TRUE(same_bits(download(stream(), on_device(values)), values));
  }
}

TEST_P(Memory, CopiesAndFillsOnlyTheSubspan) {
  const auto buffer = on_device<int>({1, 2, 3, 4, 5, 6});
  copy(stream(), buffer.subspan(0, 2), buffer.subspan(1, 5).subspan(2, 2));
  fill_bytes(stream(), buffer.subspan(1, 1), 0xFF);
  EXPECT_THAT(download(stream(), buffer), ElementsAre(1, -1, 3, 1, 2, 6));
}

TEST_P(Memory, MovesItsOwnership) {
  Buffer<int> kept;
  {
    auto made = on_device<int>({7, 8});
    kept = std::move(made);
  }
  EXPECT_THAT(download(stream(), kept), ElementsAre(7, 8));
}

TEST_P(Memory, NamesBothSizesWhenItRunsOutAndStaysUsable) {
  expect_error<OutOfMemory>([&] { return Buffer<char>(device(), std::size_t{1} << 50U); },
                            "1 PiB does not fit on " + device().info().id + ", which can give");
  expect_error<OutOfMemory>(
      [&] { return Buffer<double>(device(), std::numeric_limits<std::size_t>::max() / 4); },
      "does not fit");
  EXPECT_THAT(download(stream(), on_device<int>({1})), ElementsAre(1));
}

TEST_P(Memory, RefusesRangesThatDoNotFit) {
  const auto buffer = on_device<int>({1, 2, 3, 4});
  expect_error<InvalidArgument>([&] { return buffer.subspan(3, 2); }, "do not fit in a span of 4");
  expect_error<InvalidArgument>(
      [&] { return buffer.subspan(1, std::numeric_limits<std::size_t>::max()); }, "do not fit");
  expect_error<InvalidArgument>([&] { upload(stream(), std::vector<int>(3), buffer); },
                                "12 bytes and the output 16");
  expect_error<InvalidArgument>([&] { copy(stream(), buffer.subspan(0, 3), buffer.subspan(1, 3)); },
                                "overlap");
}

TEST_P(Memory, RefusesASpanOfAnotherBackEnd) {
  int value = 0;
  const Span<int> foreign =
      device().backend() == Backend::cpu ? cuda_span(&value, 1) : host_span(&value, 1);
  expect_error<InvalidArgument>([&] { fill_bytes(stream(), foreign, 1); }, "but a span views");
}

}  // namespace
}  // namespace peakline::test

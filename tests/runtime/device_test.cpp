#include <peakline/cpu.hpp>

#include "runtime/nvidia.hpp"
#include "support/devices.hpp"

namespace peakline::test {
namespace {

using Devices = OnDevice;
INSTANTIATE_TEST_SUITE_P(On, Devices, every_back_end(), back_end_name);

TEST_P(Devices, DescribeThemselves) {
  const DeviceInfo& info = device().info();
  EXPECT_EQ(info.id, GetParam());
  EXPECT_THAT(info.name, testing::Not(testing::IsEmpty()));
  EXPECT_GT(info.compute_units, 0U);
  EXPECT_GT(info.largest_buffer_bytes, 0U);
  EXPECT_LE(info.largest_buffer_bytes, info.memory_bytes);
}

TEST(Device, SaysWhyItIsAbsent) {
  expect_error<InvalidArgument>([] { return Device("cuda:99"); }, "there is no device 'cuda:99': ");
  expect_error<InvalidArgument>([] { return Device("cpu:1"); }, "that back end has cpu");
  expect_error<InvalidArgument>([] { return Device("cdua:0"); }, "did you mean 'cuda:0'?");
}

TEST(Device, RatesAnH100AsItsDataSheetDoes) {
  DeviceInfo info;
  info.compute_units = 132;
  info.boost_clock_hz = 1.98e9;
  info.memory_clock_hz = 2.619e9;
  detail::rate_nvidia_gpu(info, 9, 0, 5120);
  EXPECT_NEAR(info.rated.bytes_per_second, 3352e9, 1e9);
  EXPECT_NEAR(info.rated.f32_flops, 66.9e12, 0.1e12);
  EXPECT_NEAR(info.rated.f64_flops, 33.5e12, 0.1e12);
}

TEST(Device, GuessesNoArithmeticForAnUnknownArchitecture) {
  DeviceInfo info;
  info.compute_units = 1;
  info.boost_clock_hz = 1e9;
  detail::rate_nvidia_gpu(info, 99, 0, 64);
  EXPECT_EQ(info.rated.f32_flops, 0);
}

TEST(ParallelFor, VisitsEveryIndexOnce) {
  for (const std::size_t count : {0U, 1U, 2U, 3U, 1001U}) {
    std::vector<int> visits(count);
    cpu::parallel_for(count, [&](std::size_t first, std::size_t last) {
      for (std::size_t index = first; index < last; ++index) {
        ++visits[index];
      }
    });
    EXPECT_EQ(visits, std::vector<int>(count, 1));
  }
}

TEST(ParallelFor, PassesOnWhatAThreadThrows) {
  expect_error<Error>(
      [] { cpu::parallel_for(100, [](std::size_t, std::size_t) { throw Error("planted"); }); },
      "planted");
}

}  // namespace
}  // namespace peakline::test

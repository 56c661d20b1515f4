// The real timers. Nothing here bounds a time from above, so a busy machine cannot fail them.

#include "harness/timers/timer.hpp"

#include <thread>

#include "support/devices.hpp"

namespace peakline::test {
namespace {

using detail::Hold;
using detail::Timing;

class Timer : public OnDevice {
 protected:
  /// A hold also expires when the host is kept from queueing, so a busy one gets more tries.
  Timing time_held(const std::function<void(Stream&)>& call) {
    const auto timer = detail::make_timer(device());
    call(stream());
    timer->flush_cache(stream(), detail::Lines::dirty);
    timer->settle(stream());
    Timing timing = timer->time(stream(), call, Hold::yes);
    for (int tries = 0; timing.hold_expired && tries < 10; ++tries) {
      timing = timer->time(stream(), call, Hold::yes);
    }
    return timing;
  }
};
INSTANTIATE_TEST_SUITE_P(On, Timer, every_device(), back_end_name);

TEST_P(Timer, CoversTheDevicesWork) {
  const Buffer<char> buffer(device(), std::size_t{64} << 20U);
  const Timing timing = time_held([&](Stream& on) { fill_bytes(on, buffer, 1); });
  constexpr double beyond_any_memory = 100e12;
  EXPECT_GT(timing.device_seconds, static_cast<double>(buffer.size()) / beyond_any_memory);
  EXPECT_GE(timing.wall_seconds, 0.99 * timing.device_seconds);
}

using HeldStream = Timer;
INSTANTIATE_TEST_SUITE_P(On, HeldStream, testing::Values("cuda:0", "opencl:0", "vulkan:0"),
                         back_end_name);

TEST_P(HeldStream, HidesTheTimeThatTheHostTakesToQueue) {
  const Buffer<int> buffer(device(), 4);
  const Timing timing = time_held([&](Stream& on) {
    fill_bytes(on, buffer, 1);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    fill_bytes(on, buffer, 2);
  });
  EXPECT_GT(timing.wall_seconds - timing.device_seconds, 0.015);
}

TEST_P(HeldStream, IsLetGoWhenTheCallWaitsForIt) {
  EXPECT_TRUE(time_held([](Stream& on) { on.synchronize(); }).hold_expired);
}

TEST_P(HeldStream, DoesNotBlockALibraryCallEvenWhileItsScratchGrows) {
  if (device().backend() == Backend::vulkan) {
    GTEST_SKIP() << "its calls take no scratch memory";
  }
  const Buffer<int> ones = on_device(std::vector<int>(std::size_t{1} << 23U, 1));
  const Buffer<int> sums(device(), ones.size());
  const Buffer<int> total(device(), 1);
  std::size_t count = ones.size() / 16;
  const Timing timing = time_held([&](Stream& on) {
    scan(on, ones.subspan(0, count), sums.subspan(0, count), ScanKind::inclusive);
    reduce(on, sums.subspan(0, count), total, ReduceOp::max);
    count = ones.size();
  });
  EXPECT_FALSE(timing.hold_expired);
  EXPECT_THAT(download(stream(), total), testing::ElementsAre(ones.size()));
}

}  // namespace
}  // namespace peakline::test

#include "harness/sensors/sensors.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sched.h>

#include <peakline/detail/shared_library.hpp>
#include <random>

#include "harness/sensors/power_meter.hpp"
#include "runtime/nvidia.hpp"
#include "support/program.hpp"

namespace peakline::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Optional;

class MockGpu : public testing::Test {
 protected:
  MockGpu() { clear(); }

  void clear() const { nvml_.function<void()>("mock_clear")(); }
  void set(const char* name, std::uint64_t value) const {
    nvml_.function<void(const char*, std::uint64_t)>("mock_set")(name, value);
  }

  [[nodiscard]] std::optional<detail::NvmlDevice> find(const char* uuid) const {
    return detail::NvmlDevice::find(uuid, &nvml_);
  }
  [[nodiscard]] std::unique_ptr<detail::Sensors> open() const {
    const auto gpu = find("GPU-mock");
    return gpu ? detail::make_gpu_sensors(*gpu) : nullptr;
  }

 private:
  detail::SharedLibrary nvml_{"the mock", {built_file("test_modules/mock_nvml.so").c_str()}};
};

TEST_F(MockGpu, GivesNothingThatItCannotRead) {
  EXPECT_FALSE(find("GPU-other"));
  const auto sensors = open();
  EXPECT_FALSE(sensors->joules());
  EXPECT_THAT(sensors->state(), IsEmpty());
  EXPECT_THAT(sensors->facts(), IsEmpty());
  EXPECT_THAT(sensors->take_incidents(), IsEmpty());
  EXPECT_THAT(sensors->throttle_reasons(), IsEmpty());
}

TEST_F(MockGpu, GivesItsStateAndFactsInBaseUnits) {
  set("core_mhz", 1980);
  set("memory_mhz", 2619);
  set("celsius", 41);
  set("lanes", 8);
  set("most_lanes", 16);
  set("milliwatts", 700'000);
  EXPECT_EQ(detail::to_text(open()->state()),
            "core_clock_hz=1980000000 memory_clock_hz=2619000000 temperature_celsius=41");
  EXPECT_EQ(detail::to_text(open()->facts()),
            "pcie_lanes=8 pcie_most_lanes=16 power_limit_watts=700");
}

TEST_F(MockGpu, IsNotThrottledByIdlenessOrItsOwnClockSetting) {
  set("reasons", 0x1 | 0x2);
  EXPECT_THAT(open()->throttle_reasons(), IsEmpty());
  set("reasons", 0x1 | 0x4 | 0x40);
  EXPECT_THAT(open()->throttle_reasons(), ElementsAre("power_cap", "thermal"));
}

TEST_F(MockGpu, CountsEnergyAcrossAWrapButNotAcrossAReset) {
  const auto sensors = open();
  set("millijoules", UINT64_MAX - 999);
  EXPECT_THAT(sensors->joules(), Optional(0));
  set("millijoules", 2000);
  EXPECT_THAT(sensors->joules(), Optional(DoubleNear(3, 1e-9)));
  set("millijoules", 5);
  EXPECT_FALSE(sensors->joules());
}

TEST_F(MockGpu, ReportsOnlyNewErrorsAndOtherProcesses) {
  set("corrected", 40);
  set("uncorrected", 2);
  set("processes", 1);
  const auto sensors = open();
  EXPECT_THAT(sensors->take_incidents(), IsEmpty());
  set("corrected", 43);
  set("processes", 3);
  EXPECT_EQ(detail::to_text(sensors->take_incidents()), "ecc_corrected=3 other_processes=2");
  EXPECT_EQ(detail::to_text(sensors->take_incidents()), "other_processes=2");
}

class MockSysfs : public testing::Test {
 protected:
  void add_zone(const std::string& zone, const char* name, long long microjoules) const {
    folder.write("class/powercap/" + zone + "/name", name);
    folder.write("class/powercap/" + zone + "/max_energy_range_uj", "10000000\n");
    folder.write("class/powercap/" + zone + "/energy_uj", fmt::format("{}\n", microjoules));
  }

  [[nodiscard]] std::unique_ptr<detail::Sensors> open() const {
    return detail::make_cpu_sensors(folder / "");
  }

  TemporaryFolder folder;
};

TEST_F(MockSysfs, SumsPackagesAndMemoryOnceEachAcrossAWrap) {
  const auto add_zones = [&](long long microjoules) {
    add_zone("intel-rapl:0", "package-0", microjoules);
    add_zone("intel-rapl:1", "package-1", microjoules);
    add_zone("intel-rapl:0:1", "dram", microjoules);
    add_zone("intel-rapl:0:0", "core", microjoules);
    add_zone("intel-rapl:2", "psys", microjoules);
    add_zone("intel-rapl-mmio:0", "package-0", microjoules);
  };
  add_zones(9'000'000);
  const auto sensors = open();
  EXPECT_THAT(sensors->joules(), Optional(0));
  add_zones(1'000'000);
  EXPECT_THAT(sensors->joules(), Optional(DoubleNear(3 * 2, 1e-9)));
}

TEST_F(MockSysfs, HasNoEnergyUnlessEveryPackageCanBeRead) {
  EXPECT_FALSE(open()->joules());
  EXPECT_THAT(open()->state(), IsEmpty());
  add_zone("intel-rapl:0", "package-0", 5);
  folder.write("class/powercap/intel-rapl:1/name", "package-1");
  EXPECT_FALSE(open()->joules());
}

TEST_F(MockSysfs, GivesTheClockAndTheHottestPackage) {
  cpu_set_t allowed;
  ASSERT_EQ(sched_getaffinity(0, sizeof allowed, &allowed), 0);
  for (std::size_t cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &allowed)) {
      folder.write(fmt::format("devices/system/cpu/cpu{}/cpufreq/scaling_cur_freq", cpu),
                   "3100000\n");
    }
  }
  int chip = 0;
  for (const auto& [name, millidegrees] :
       {std::pair("coretemp", "61500"), {"coretemp", "55000"}, {"nvme", "80000"}}) {
    folder.write(fmt::format("class/hwmon/hwmon{}/name", chip), name);
    folder.write(fmt::format("class/hwmon/hwmon{}/temp1_input", chip++), millidegrees);
  }
  EXPECT_EQ(detail::to_text(open()->state()), "core_clock_hz=3100000000 temperature_celsius=61.5");
}

TEST_F(MockSysfs, SeesThermalEventsSinceTheWatchBegan) {
  const char* events = "devices/system/cpu/cpu0/thermal_throttle/package_throttle_count";
  folder.write(events, "7");
  const auto sensors = open();
  sensors->watch_throttling();
  EXPECT_FALSE(sensors->throttle_reasons().contains("thermal"));
  folder.write(events, "8");
  EXPECT_TRUE(sensors->throttle_reasons().contains("thermal"));
}

/// Reads a 300 W counter at random moments, up to 20 ms apart.
std::optional<double> metered_watts(double true_tick, double seconds, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> pause(0.001, 0.02);
  const double phase = 5 * pause(random);
  detail::PowerMeter meter(0.1);
  double now = 0;
  while (now < seconds) {
    meter.add(now, 300 * true_tick * std::floor((now + phase) / true_tick));
    now += pause(random);
  }
  return meter.watts();
}

TEST(PowerMeter, IsExactOverTwoTicksWheneverItLooks) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    EXPECT_THAT(metered_watts(0.1, 0.35, seed), Optional(DoubleNear(300, 1e-6))) << seed;
  }
}

TEST(PowerMeter, GoesByTheClockIfTheCounterTicksAtAnotherRate) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    EXPECT_THAT(metered_watts(0.05, 1, seed), Optional(DoubleNear(300, 9))) << seed;
  }
}

TEST(PowerMeter, WaitsForAnotherStepAfterOneThatWasSeenLate) {
  detail::PowerMeter meter(0.1);
  meter.add(0.05, 0);
  meter.add(0.1, 30);
  meter.add(0.2, 60);
  meter.add(0.34, 90);
  EXPECT_FALSE(meter.is_well_timed());
  meter.add(0.41, 120);
  EXPECT_TRUE(meter.is_well_timed());
  EXPECT_THAT(meter.watts(), Optional(DoubleNear(300, 1e-6)));
}

TEST(PowerMeter, GivesNothingForAStillOrFailingCounter) {
  EXPECT_FALSE(metered_watts(100, 1, 0));
  detail::PowerMeter meter(0.1);
  for (int tick = 0; tick < 9; ++tick) {
    meter.add(0.1 * tick, tick == 4 ? std::nullopt : std::optional<double>(tick));
  }
  EXPECT_FALSE(meter.watts());
}

}  // namespace
}  // namespace peakline::test

#include "harness/measure.hpp"

#include <gmock/gmock.h>

#include <peakline/benchmark.hpp>

#include "harness/limits.hpp"

namespace peakline::test {
namespace {

using detail::Result;
using detail::Status;
using testing::ElementsAre;

/// A device on which time passes only when a kernel says so. It logs what it is asked to do.
class FakeTimer final : public detail::Timer {
 public:
  double now = 0;
  std::string log;
  bool call_waits = false;

  void flush_cache(Stream& /*stream*/, detail::Lines lines) override {
    log += lines == detail::Lines::dirty ? "dirty " : "clean ";
  }

  detail::Timing time(Stream& stream, const std::function<void(Stream&)>& call,
                      detail::Hold hold) override {
    const double start = now;
    log += "( ";
    call(stream);
    log += ") ";
    const bool expired = call_waits && hold == detail::Hold::yes;
    return {.device_seconds = expired ? 0 : now - start,
            .wall_seconds = now - start,
            .hold_expired = expired};
  }
};

/// Its output is 7. The axis `job` says what it claims to do.
template <class T>
struct Seven {
  std::string job;
  Span<T> output;

  explicit Seven(Case& setup) : job(setup.text("job")), output(setup.output<T>(1)) {
    setup.counter("shared", 1);
  }

  [[nodiscard]] Work work() const {
    return {.amount = 1000,
            .bytes_read = 1000,
            .bytes_written = job == "write" ? 1000.0 : 0.0,
            .flops = job == "compute" ? 1e6 : 0.0,
            .overhead_seconds = job == "overhead" ? 0x1p-12 : 0.0};
  }

  [[nodiscard]] Mismatch check(Stream& stream) const {
    return check_each(stream, output, [](std::size_t) { return 7; }, 1e-3);
  }
};

class Measure : public testing::Test {
 protected:
  Measure() { registry.benchmark<Seven<float>>("seven").axis(Axis::strings("job", {"read"})); }

  /// Set-up takes a second, and the first call ten: neither may show in a figure.
  void implement(const std::string& name, double seconds, std::optional<float> output = 7.0F,
                 bool restores = false) {
    registry.prepare<Seven<float>>({.name = name}, [=, this](Seven<float>& job, Case& setup) {
      timer.now += 1;
      setup.counter(name, 2);
      if (restores) {
        setup.restore_with([this](Stream&) { timer.log += "restore "; });
      }
      return [=, this, &job, is_first = true](Stream&) mutable {
        timer.now += std::exchange(is_first, false) ? 10 : seconds;
        timer.log += name + ' ';
        *job.output.data() = output.value_or(*job.output.data());
      };
    });
  }

  detail::PlannedCase plan(const std::string& job) {
    return plan_cases(catalog, choose(catalog, {{"seven"}, {"job=" + job}, {}}), DeviceInfo{})[0];
  }

  detail::Measurement measure(const std::string& job = "read",
                              detail::Mode mode = detail::Mode::cold) {
    return measure_case(plan(job), {.device = Device("cpu"),
                                    .timer = &timer,
                                    .mode = mode,
                                    .rule = detail::stopping_rule({.samples = 2}, Effort::normal),
                                    .on_step = [](const std::string&) {},
                                    .on_fault = [](const std::string&) {}});
  }

  static double median(const Result& result) {
    return result.seconds.value_or(detail::Seconds{}).median;
  }

  FakeTimer timer;
  detail::Catalog catalog;
  Registry registry{catalog};
};

TEST_F(Measure, TimesAKernelOfKnownDuration) {
  implement("a", 0x1p-10);
  const Result result = measure().results[0];
  EXPECT_TRUE(result.verified);
  EXPECT_EQ(median(result), 0x1p-10);
  EXPECT_EQ(result.rate.value_or(detail::Rate{}).value, 1000 * 0x1p10);
  EXPECT_EQ(median(measure("overhead").results[0]), 0x1p-10 - 0x1p-12);
}

TEST_F(Measure, WarmsUpThenAlternatesOnAFlushedCacheThenChecks) {
  implement("a", 1);
  implement("b", 1);
  const auto results = measure().results;
  EXPECT_EQ(timer.log,
            "a b clean ( a ) clean ( b ) clean ( a ) clean ( b ) clean ( a ) clean ( b ) ");
  EXPECT_EQ(detail::to_text(results[1].counters), "shared=1 b=2");
}

TEST_F(Measure, RestoresTheInputAndDirtiesTheCacheForAJobThatWrites) {
  implement("a", 1, 7.0F, true);
  measure("write");
  EXPECT_EQ(timer.log, "restore a restore dirty ( a ) restore dirty ( a ) restore dirty ( a ) ");
}

TEST_F(Measure, BatchesWarmCallsAndReportsOne) {
  implement("a", 0x1p-12);
  const Result result = measure("read", detail::Mode::warm).results[0];
  EXPECT_THAT(timer.log, testing::EndsWith("a ( a a a a ) "));
  EXPECT_THAT(timer.log, testing::Not(testing::HasSubstr("clean")));
  EXPECT_EQ(median(result), 0x1p-12);
  EXPECT_EQ(result.mode, "warm");
}

TEST_F(Measure, GivesAPlantedErrorNoFigure) {
  implement("near", 1, 7.005F);
  implement("off", 1, 7.01F);
  const auto results = measure().results;
  EXPECT_EQ(results[0].status, Status::ok);
  EXPECT_EQ(results[1].status, Status::wrong);
  EXPECT_FALSE(results[1].verified || results[1].seconds || results[1].rate);
}

TEST_F(Measure, DoesNotLetAnIdleKernelInheritTheRightOutput) {
  implement("right", 1);
  implement("idle", 1, std::nullopt);
  const Result idle = measure().results[1];
  EXPECT_EQ(idle.status, Status::wrong);
  EXPECT_THAT(idle.reason, testing::ContainsRegex("element 0 is -?nan, not 7"));
}

TEST_F(Measure, TimesACallThatWaitsForItsStreamWithoutTheHold) {
  implement("a", 1);
  timer.call_waits = true;
  const Result result = measure().results[0];
  EXPECT_EQ(median(result), 1);
  EXPECT_THAT(result.flags, ElementsAre("synchronises"));
}

class Limit : public Measure {
 protected:
  Limit() {
    const auto nothing = [](auto&, Stream&) {};
    registry.benchmark<Seven<char>>("peak.read");
    registry.benchmark<Seven<int>>("peak.copy");
    registry.benchmark<Seven>("peak.fma", Types<std::int64_t>{});
    registry.implement<Seven>({.name = "peak"}, Types<char, int, std::int64_t>{}, nothing);
    catalog.benchmarks.back().problems[0].type_name = "f32";
    implement("a", 1);
  }

  Result limited(const std::string& job) {
    detail::Measurement measurement = measure(job);
    limits.apply(plan(job), measurement);
    return measurement.results[0];
  }

  static DeviceInfo rated_device() {
    DeviceInfo device;
    device.rated.bytes_per_second = 1500;
    return device;
  }

  std::vector<std::string> measured_peaks;
  detail::Limits limits{
      catalog, rated_device(), [this](const detail::PlannedCase& peak) {
        detail::Measurement measurement;
        const bool is_fma = measured_peaks.emplace_back(peak.benchmark->name) == "peak.fma";
        measurement.results.emplace_back().rate = {.value = is_fma ? 2e6 : 1e4, .unit = {}};
        return measurement;
      }};
};

TEST_F(Limit, IsThePeakThatBindsTheJobMeasuredOnce) {
  for (const auto& [job, of, fraction] : {std::tuple{"read", "peak.read", 0.1},
                                          {"write", "peak.copy", 0.2},
                                          {"compute", "peak.fma", 0.5}}) {
    const detail::Limit limit = limited(job).limit.value_or(detail::Limit{});
    EXPECT_EQ(limit.of, of);
    EXPECT_DOUBLE_EQ(limit.fraction, fraction);
  }
  EXPECT_THAT(measured_peaks, ElementsAre("peak.read", "peak.copy", "peak.fma"));
}

TEST_F(Limit, FlagsARateAboveTheRatedPeak) {
  EXPECT_THAT(limited("read").flags, testing::IsEmpty());
  EXPECT_THAT(limited("write").flags, ElementsAre("above_rated_peak"));
}

}  // namespace
}  // namespace peakline::test

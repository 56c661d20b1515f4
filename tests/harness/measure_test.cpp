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
            .flops = job == "compute" || job == "matrix" ? 1e6 : 0.0,
            .overhead_seconds = job == "overhead" ? 0x1p-12 : 0.0,
            .suits_matrix_units = job == "matrix"};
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

TEST_F(Measure, GivesAWarmLatencyAsTheTimeOfOneUnit) {
  Benchmark(catalog.benchmarks[0]).is_warm().is_latency();
  implement("a", 1);
  const Result result = measure().results[0];
  EXPECT_EQ(median(result), 1e-3);
  EXPECT_EQ(result.rate.value_or(detail::Rate{}).value, 1000);
  EXPECT_EQ(result.mode, "warm");
  EXPECT_THAT(timer.log, testing::Not(testing::HasSubstr("clean")));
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
    registry.benchmark<Seven<short>>("peak.fma").axis(Axis::choices("type", {"f32"}));
    registry.benchmark<Seven<long>>("peak.gemm").axis(Axis::choices("type", {"f32"}));
    registry.implement<Seven>({.name = "peak", .backend = Backend::cuda},
                              Types<char, int, short, long>{}, nothing);
    implement("a", 1);
  }

  Result limited(const std::string& job) {
    detail::Measurement measurement = measure(job);
    limits.apply(plan(job), measurement);
    return measurement.results[0];
  }

  static DeviceInfo rated_device() {
    DeviceInfo device;
    device.backend = Backend::cuda;
    device.rated.bytes_per_second = 1500;
    return device;
  }

  std::map<std::string, double> peaks{
      {"peak.read", 1e4}, {"peak.copy", 1e4}, {"peak.fma", 2e6}, {"peak.gemm", 4e6}};
  std::vector<std::string> measured_peaks;
  detail::Limits limits{catalog, rated_device(), [this](const detail::PlannedCase& peak) {
                          detail::Measurement measurement;
                          measurement.results.emplace_back().rate = {
                              .value = peaks.at(measured_peaks.emplace_back(peak.benchmark->name)),
                              .unit = {}};
                          return measurement;
                        }};
};

TEST_F(Limit, IsThePeakThatBindsTheJobMeasuredOnce) {
  for (const auto& [job, of, fraction] : {std::tuple{"read", "peak.read", 0.1},
                                          {"write", "peak.copy", 0.2},
                                          {"compute", "peak.fma", 0.5},
                                          {"matrix", "peak.gemm", 0.25}}) {
    const detail::Limit limit = limited(job).limit.value_or(detail::Limit{});
    EXPECT_EQ(limit.of, of);
    EXPECT_DOUBLE_EQ(limit.fraction, fraction);
  }
  EXPECT_THAT(measured_peaks, ElementsAre("peak.read", "peak.copy", "peak.fma", "peak.gemm"));
}

TEST_F(Limit, IsTheVectorUnitsWhereTheMatrixUnitsAreSlower) {
  peaks["peak.gemm"] = 1e6;
  const Result result = limited("matrix");
  EXPECT_EQ(result.limit.value_or(detail::Limit{}).of, "peak.fma");
  EXPECT_THAT(detail::to_text(result.counters),
              testing::EndsWith("job_bytes=1000 job_flops=1000000 job_type=f32"));
}

TEST_F(Limit, RatesEachKindOfArithmeticByItsOwnUnits) {
  DeviceInfo h100 = rated_device();
  h100.architecture = "sm_90";
  h100.compute_units = 132;
  h100.boost_clock_hz = 1.98e9;
  h100.rated.f64_flops = 33.45e12;
  detail::Limits of_h100(catalog, h100, [](const auto&) { return detail::Measurement{}; });
  const auto is_flagged = [&](double flops, const char* type, bool suits_matrix_units) {
    detail::Measurement in_a_second = measure();
    in_a_second.work = {
        .flops = flops, .flop_type = type, .suits_matrix_units = suits_matrix_units};
    of_h100.apply(plan("read"), in_a_second);
    return !in_a_second.results[0].flags.empty();
  };
  EXPECT_TRUE(is_flagged(60e12, "f64", false));
  EXPECT_FALSE(is_flagged(60e12, "f64", true));
  EXPECT_TRUE(is_flagged(70e12, "f64", true));
  EXPECT_FALSE(is_flagged(1000e12, "f16", true));
  EXPECT_FALSE(is_flagged(33.5e12, "i32", false));
  EXPECT_TRUE(is_flagged(35e12, "i32", false));
}

TEST_F(Limit, FlagsARateAboveTheRatedPeak) {
  EXPECT_THAT(limited("read").flags, testing::IsEmpty());
  EXPECT_THAT(limited("write").flags, ElementsAre("above_rated_peak"));
}

}  // namespace
}  // namespace peakline::test

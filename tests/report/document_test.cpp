#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <initializer_list>
#include <sstream>

#include "report/charts/charts.hpp"
#include "report/document/markup.hpp"
#include "report/document/writers.hpp"
#include "report/report.hpp"
#include "results/formats/formats.hpp"
#include "support/records.hpp"

namespace peakline::test {
namespace {

namespace report = detail::report;
using detail::Status;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Runs = std::vector<detail::Run>;

report::Document document_of(const Runs& runs, const std::string& baseline = "") {
  return report::make_report(runs,
                             {.baseline = report::find_baseline(runs, baseline), .picture_of = {}});
}

std::string page_of(const Runs& runs, const std::string& baseline = "") {
  return report::to_markdown(document_of(runs, baseline), "r").text;
}

std::string charts_of(const Runs& runs) {
  std::string charts;
  for (const auto& chart : report::to_markdown(document_of(runs), "r").attachments) {
    charts += chart.content;
  }
  return charts;
}

Runs runs_in(const std::string& file) {
  std::istringstream input(file);
  return detail::read_runs(input, "file");
}

/// `sample_run` on a day in January, with our scan taking `seconds`.
detail::Run run_on_day(int day, double seconds, const std::string& label = "") {
  detail::Run run = sample_run();
  run.id = run.started = fmt::format("2026-01-{:02}T10:00:00Z", day);
  run.label = label;
  run.results[0] = scan_result("peakline", Role::own, seconds);
  return run;
}

TEST(ReportOverview, MarksTheBestEachWayAndAveragesOnlyWhatAllDevicesRan) {
  const std::string page =
      page_of(runs_in("benchmark,device,value,unit,better\n"
                      "copy,A,100,GB/s,higher\ncopy,B,400,GB/s,higher\n"
                      "wait,A,2,ms,lower\nwait,B,4,ms,lower\nsolo,A,5,GB/s,higher\n"));
  EXPECT_THAT(page, HasSubstr("| Benchmark | B | A |"));
  EXPECT_THAT(page, HasSubstr("| copy | ★ 400 GB/s | 100 GB/s |"));
  EXPECT_THAT(page, HasSubstr("| wait (lower is better) | 4.00 ms | ★ 2.00 ms |"));
  EXPECT_THAT(page, HasSubstr("| solo | – | 5.00 GB/s |"));
  EXPECT_THAT(page, HasSubstr("| Geometric mean (share of the best) | ★ 71% | 50% |"));
  EXPECT_LT(page.find("**B leads.**"), page.find("## Overview"));
  EXPECT_THAT(page, HasSubstr("The figures are unverified"));
}

TEST(ReportOverview, NeverComparesFiguresInDifferentUnits) {
  EXPECT_THAT(page_of(runs_in("benchmark,device,value,unit\nfft,A,1,GB/s\nfft,B,2,GFLOPS\n")),
              AllOf(HasSubstr("No two devices"), Not(HasSubstr("★"))));
}

TEST(ReportOverview, LeavesOutAnIdleDeviceAndNamesOneThatWasGivenUp) {
  Runs runs{sample_run()};
  runs[0].devices.push_back(runs[0].devices[0]);
  runs[0].devices[1].id = "cuda:1";
  EXPECT_THAT(page_of(runs), Not(HasSubstr("cuda:1")));
  runs[0].devices[1].error = "it hung";
  EXPECT_THAT(page_of(runs),
              AllOf(HasSubstr("cuda:1 | GIVEN UP | it hung |"), HasSubstr("cut short")));
}

TEST(ReportMachines, StandSideBySideWithTheirDifferencesMarked) {
  Runs runs{run_on_day(1, 1e-3), run_on_day(2, 1e-3)};
  runs[0].system.emplace_back("kernel", "6.1");
  runs[1].system.emplace_back("kernel", "6.8");
  EXPECT_THAT(page_of(runs),
              AllOf(HasSubstr("| kernel | 6.1 | ≠ 6.8 |"), HasSubstr("**cpu**: A CPU")));
}

TEST(ReportChecks, AFaultHasNoFigureAndCountsInNoRatio) {
  Runs runs{sample_run()};
  EXPECT_THAT(page_of(runs),
              AllOf(HasSubstr("1.20× (cub)"), HasSubstr("Every figure is verified")));
  runs[0].results[2].status = Status::wrong;  // though it still holds its time
  runs[0].results[2].reason = "element 3";
  EXPECT_THAT(page_of(runs),
              AllOf(HasSubstr("1.24× (thrust)"), HasSubstr("| cub | WRONG | element 3 |"),
                    HasSubstr("Of 3 results: 1 wrong."), Not(HasSubstr("870 us"))));
  reject(runs[0].results[0], Status::failed, "it crashed");
  runs[0].results[1].verified = false;
  runs[0].results[1].flags = {"throttled"};
  EXPECT_THAT(page_of(runs), HasSubstr("1 figure to treat with care"));
  EXPECT_THAT(page_of(runs), HasSubstr("| scan (i32 2^28) | – | FAILED |"));
  EXPECT_THAT(charts_of(runs), AllOf(HasSubstr(">FAILED<"), HasSubstr("unverified")));
}

TEST(ReportCharts, BarsAreToScaleWithWhiskers) {
  const std::string shapes = report::draw_bars({{"a", {}, report::Estimate{4, 4, 4}},
                                                {"b", {}, report::Estimate{2, 1, 3}}},
                                               report::BarScale::from_zero)
                                 .shapes;
  EXPECT_THAT(shapes, AllOf(HasSubstr(R"(hue0" x="0.0" y="16" width="360.0")"),
                            HasSubstr(R"(hue0" x="0.0" y="48" width="180.0")"),
                            HasSubstr("M90.0 49v7m0-3.5H270.0")));
  EXPECT_THAT(charts_of({sample_run()}),
              AllOf(HasSubstr("N=2"), HasSubstr("higher is better"), HasSubstr("whisker\" d")));
}

TEST(ReportCharts, ASweepOfSizesGivesALogLogCurveUnderItsLimit) {
  Runs runs{sample_run()};
  EXPECT_THAT(charts_of(runs), Not(HasSubstr("log-log")));
  for (const int elements : {1 << 20, 1 << 24}) {
    runs[0].results.push_back(scan_result("peakline", Role::own, 1e-2));
    runs[0].results.back().axes[1].second = elements;
  }
  EXPECT_THAT(charts_of(runs),
              AllOf(HasSubstr("over elements, log-log"), HasSubstr(">2^20<"),
                    HasSubstr("limit: peak.copy"), HasSubstr(R"(<path class="limit")")));
  const report::Ruler ruler = report::logarithmic_ruler("", 1, 900);
  EXPECT_NEAR(ruler.share(10), 1.0 / 3, 1e-12);
}

TEST(ReportCharts, ALatencyCurveIsInTimeAndNamesItsLevels) {
  Runs runs{sample_run()};
  runs[0].results.clear();
  for (const double nanoseconds : {1.0, 1.0, 1.1, 2.5, 9.0, 9.0, 90.0}) {
    detail::Result load = scan_result("peakline", Role::own, 1e-9 * nanoseconds);
    load.benchmark = "peak.latency";
    load.axes = {{"bytes", 4096 << 2 * runs[0].results.size()}};
    load.rate = {.value = 1e9 / nanoseconds, .unit = "loads/s"};
    runs[0].results.push_back(load);
  }
  EXPECT_THAT(charts_of(runs), AllOf(HasSubstr("lower is better"), HasSubstr(">1.00 ns</text>"),
                                     HasSubstr(">9.00 ns</text>"), HasSubstr(">90.0 ns</text>"),
                                     Not(HasSubstr(">2.50 ns</text>"))));
}

TEST(ReportRoofline, PlacesEachKernelByItsFlopsOrElseItsItems) {
  Runs runs{sample_run()};
  runs[0].results[0].counters = {{"job_bytes", 0x1p31}};
  const auto add = [&](const char* benchmark, double intensity, double flops) {
    detail::Result result = scan_result("peakline", Role::own, 1);
    result.benchmark = benchmark;
    result.axes = {{"intensity", intensity}};
    result.counters = {{"job_bytes", flops / intensity}, {"job_flops", flops}, {"job_type", "f64"}};
    result.limit = {.fraction = 0.5, .of = "peak.gemm", .peak = {.value = 6e13, .unit = "FLOP/s"}};
    runs[0].results.push_back(result);
  };
  add("<lu>", 40, 1e12);
  add("<lu>", 300, 3e13);
  EXPECT_THAT(page_of(runs), Not(HasSubstr("## Roofline")));
  add("peak.roofline", 0.5, 1.5e12);
  add("peak.roofline", 64, 3.2e13);
  EXPECT_THAT(page_of(runs),
              AllOf(HasSubstr("## Roofline"), HasSubstr("| 0.125 | 370 GOP/s |"),
                    HasSubstr("| 300 | 30.0 TOP/s |"), Not(HasSubstr("1.00 TOP/s"))));
  EXPECT_THAT(charts_of(runs),
              AllOf(HasSubstr(">scan</text>"), HasSubstr(">&lt;lu&gt; f64</text>"),
                    HasSubstr(">f64 32.0 TFLOP/s<"), HasSubstr(">f64 matrix 60.0 TFLOP/s<")));
}

TEST(ReportCharts, GoogleBenchmarksArgumentsMakeACurve) {
  std::string rows;
  for (const int size : {8, 64, 512}) {
    rows += fmt::format(
        R"({}{{"name":"BM_copy/{}","iterations":9,"real_time":5,"cpu_time":5,"time_unit":"ns"}})",
        rows.empty() ? "" : ",", size);
  }
  EXPECT_THAT(page_of(runs_in(R"({"context":{"num_cpus":2},"benchmarks":[)" + rows + "]}")),
              AllOf(HasSubstr("### BM_copy\n"), HasSubstr("over arg1, log-log")));
}

TEST(ReportHistory, TheNewestFigureStandsAndAChangeIsRinged) {
  Runs runs;
  for (int day = 10; day > 0; --day) {
    runs.push_back(run_on_day(day, day > 5 ? 2e-3 : 1e-3));
  }
  reject(runs[0].results[0], Status::skipped, "no room");
  EXPECT_THAT(page_of(runs), AllOf(HasSubstr("| peakline | 2.00 ms |"), Not(HasSubstr("1.00 ms")),
                                   HasSubstr("became 2.00× worse on 2026-01-06")));
  EXPECT_THAT(charts_of(runs), HasSubstr("<circle class=\"change\""));
}

TEST(ReportBaseline, DividesThroughputsAndShowsPeaksAnnotationsAndGaps) {
  const Runs runs = runs_in(
      "benchmark,implementation,device,seconds,value,unit,peak FP32 GFLOPS,price\n"
      "rays,Slow,CPU,1,100,Mrays/s,,5\nrays,Fast,GPU,0.5,250,Mrays/"
      "s,12000,7\nrays,Next,GPU,,,,12000,7\n");
  const std::string page = page_of(runs, "slow");
  EXPECT_THAT(page,
              HasSubstr("| Slow | CPU | 1.00 s | 100 Mrays/s | 1.00× (baseline) | – | – | 5 |"));
  EXPECT_THAT(page, HasSubstr("| Fast | GPU | 500 ms | 250 Mrays/s | ★ 2.50× | 12.0 | – | 7 |"));
  EXPECT_THAT(page, HasSubstr("| Next | GPU |  |  | skipped |"));
  EXPECT_THAT(page_of(runs, "GPU"), HasSubstr("| Slow | CPU | 1.00 s | 100 Mrays/s | 0.40× |"));
}

TEST(ReportBaseline, KeepsEachRowsNewestFigureAndLeavesAGapForTheUnmeasured) {
  Runs runs{run_on_day(2, 435e-6, "new"), run_on_day(1, 725e-6, "old")};
  runs[0].devices[0].facts.emplace_back("rated_f64_flops", 33.5e12);
  runs[0].results.push_back(scan_result("cub", Role::peer, 1));
  runs[0].results.back().axes[0].second = "f32";
  const std::string page = page_of(runs, "cub");
  const std::string tables = page.substr(0, page.find("## Overview"));
  EXPECT_THAT(tables, AllOf(HasSubstr("| ★ 2.00× | – | 33.5 (rated) |"), Not(HasSubstr("725 us")),
                            HasSubstr("**type**: f32 · **elements**: 2^28"),
                            HasSubstr("| not measured |")));
}

TEST(ReportBaseline, ARunIsComparedImplementationByImplementation) {
  const std::string page =
      page_of({run_on_day(1, 800e-6, "old"), run_on_day(2, 400e-6, "new")}, "old");
  EXPECT_THAT(page,
              HasSubstr("| peakline | A GPU (new) | 400 us | 671 Gitems/s | ★ 2.00× (over old) |"));
  EXPECT_THAT(page, HasSubstr("| cub | A GPU (new) | 870 us | 309 Gitems/s | 1.00× (over old) |"));
}

TEST(ReportText, LabelsStayText) {
  const std::string label = "<script>\"a|b\" =1+1 [x](y)";
  Runs runs{run_on_day(1, 1e-3, label), run_on_day(2, 1e-3, label)};
  for (detail::Run& run : runs) {
    run.devices[0].name = label;
    run.annotations = run.system = {{label, label}};
    run.results[0].implementation = run.results[0].remark = label;
    for (detail::Result& result : run.results) {
      result.benchmark = label;
      result.axes = {{label, label}};
      result.rate = {.value = 1, .unit = label};
    }
  }
  EXPECT_THAT(report::to_html(document_of(runs, label)),
              AllOf(HasSubstr("&lt;script&gt;&quot;a|b&quot; =1+1"), Not(HasSubstr("<script>\"")),
                    Not(HasSubstr("\"a|b"))));
  EXPECT_THAT(charts_of(runs), AllOf(HasSubstr("&lt;script&gt;"), Not(HasSubstr("<script"))));
  EXPECT_THAT(page_of(runs, label), AllOf(HasSubstr("a\\|b"), Not(HasSubstr("a|b")),
                                          Not(HasSubstr("<script")), Not(HasSubstr("[x]"))));
  EXPECT_EQ(report::escape_markup("é\xFF\x1b\xED\xA0\x80😀\xC3"),
            "é\uFFFD \uFFFD\uFFFD\uFFFD😀\uFFFD");
}

TEST(ReportCharts, AnyFiguresGiveFinitePlaces) {
  EXPECT_TRUE(rc::check([] {
    const auto any = [] {
      return *rc::gen::element(0.0, -3.0, 5e-324, 1e-99, 0.5, 1.0, 7e4, 1e99, 1.7e308);
    };
    Runs runs{run_on_day(1, 1), run_on_day(2, 1)};
    for (detail::Run& run : runs) {
      for (const double size : {1.0, 1e3, any()}) {
        for (const Role role : {Role::own, Role::peer}) {
          detail::Result result = scan_result(std::string(detail::name_of(role)), role, 1);
          result.axes[1].second = size;
          result.rate = {.value = any(), .unit = "items/s"};
          result.limit = {.fraction = any(), .of = "rated", .peak = {}};
          run.results.push_back(result);
        }
      }
    }
    const std::string charts = charts_of(runs);
    RC_ASSERT(charts.find("nan") == std::string::npos && charts.find("inf") == std::string::npos);
  }));
}

}  // namespace
}  // namespace peakline::test

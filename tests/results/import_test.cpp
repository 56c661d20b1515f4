#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <peakline/error.hpp>
#include <random>

#include "fuzz/readers.hpp"
#include "results/fixtures.hpp"
#include "results/formats/base_unit.hpp"
#include "results/formats/csv.hpp"
#include "results/formats/dates.hpp"
#include "results/formats/figures.hpp"
#include "results/formats/json.hpp"
#include "results/formats/writers.hpp"
#include "support/program.hpp"
#include "support/records.hpp"
#include "support/shared_data.hpp"

namespace peakline::test {
namespace {

using detail::field_text;
using detail::to_text;
using testing::HasSubstr;
using Lines = std::vector<std::string>;

/// "benchmark axes @device by implementation: median s, rate unit"
Lines lines_of(const detail::Run& run) {
  Lines lines;
  for (const detail::Result& result : run.results) {
    Lines figures;
    if (result.seconds) {
      figures.push_back(fmt::format("{} s", result.seconds->median));
    }
    if (const auto& rate = result.rate) {
      figures.push_back(fmt::format("{:.10g} {}{}", rate->value, rate->unit,
                                    rate->better == detail::Better::lower ? " lower" : ""));
    }
    if (result.status != detail::Status::ok) {
      figures.push_back(fmt::format("{}: {}", name_of(result.status), result.reason));
    }
    lines.push_back(fmt::format("{} [{}] {}: {}", result.benchmark, to_text(result.axes),
                                result.device, fmt::join(figures, ", ")));
  }
  return lines;
}

Lines lines_in(std::string_view text) { return lines_of(runs_in(text).at(0)); }

detail::Seconds seconds_in(const detail::Run& run, std::size_t result) {
  return run.results.at(result).seconds.value_or(detail::Seconds{});
}

std::string refusal_of_text(std::string_view text) {
  try {
    return lines_in(text).at(0);
  } catch (const InvalidArgument& error) {
    return error.what();
  }
}

std::string with_replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string changed;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    changed.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return changed.append(text);
}

TEST(Import, NeedsOnlyWhatIdentifiesAResultAndGivesItsFigure) {
  const detail::Run run = runs_in(embedded::peakline_json).at(0);
  EXPECT_EQ(lines_of(run),
            (Lines{"scan [type=i32 in_place=false] cuda:0: 0.002 s, 5000000000 items/s",
                   "=1+1 [] cpu: 7 J lower", "sort [] cpu: skipped: too large"}));
  EXPECT_EQ(run.devices.at(1).id, "cpu");
  EXPECT_FALSE(run.results[0].verified);
}

TEST(Import, KeepsFieldsThatItDoesNotKnowUnlessTheyWereChanged) {
  std::vector<detail::Run> runs = runs_in(embedded::peakline_json);
  const auto compact = [&] {
    return with_replaced(with_replaced(write_json(runs), " ", ""), "\n", "");
  };
  for (const char* field :
       {R"("nodes":[{"host":"a"},{"host":"b"}])", R"("paid":true)", R"("links":[1,2])",
        R"("in_place":false)", R"("p99":0.004)", R"("energy":{"joules":3})", R"("pid":7)"}) {
    EXPECT_THAT(compact(), HasSubstr(field));
  }
  detail::set(runs[0].annotations, "paid", "twice");
  EXPECT_THAT(compact(), HasSubstr(R"("paid":"twice")"));
  runs[0].annotations.clear();
  EXPECT_THAT(compact(), testing::Not(HasSubstr("paid")));
}

TEST(Import, ReadsEveryAgeOfNvbench) {
  const detail::Run run = runs_in(embedded::nvbench_json).at(0);
  EXPECT_EQ(lines_of(run),
            (Lines{"copy [T=8 N=65536] cuda:0: 0.001 s, 30000000 items/s",
                   "copy [] cuda:0: skipped: Not today.", "keyed by name [N=4] cuda:0: 0.25 s",
                   "listed by name [] cuda:0: 0.5 s"}));
  EXPECT_EQ(run.results[0].axes, (detail::Fields{{"T", "8"}, {"N", 65536}}));
  EXPECT_EQ(seconds_in(run, 0).mean, 0.002);
  EXPECT_EQ(sample_count(run.results[0]), 100);
  EXPECT_NEAR(seconds_in(run, 0).ci_high, 0.001 + 1.984e-5, 1e-8);
  EXPECT_EQ(field_text(run.results[0].counters, "nv/cold/walltime"), "0.5");
  EXPECT_EQ(field_text(run.devices.at(0).facts, "compute_units"), "8");
  EXPECT_EQ(run.source.notes, Lines{"never ran has no states"});
}

TEST(Import, MakesOneResultOfGoogleBenchmarksRepetitionsAndAggregates) {
  const detail::Run run = runs_in(embedded::gbench_json).at(0);
  EXPECT_EQ(lines_of(run), (Lines{"old/8 [] cpu: 0.002 s, 6000 B/s", "running_mean [] cpu: 5 s",
                                  "new [] cpu: 1e-08 s", "broken [] cpu: failed: no file",
                                  "empty [] cpu: failed: the file gives nan as its time"}));
  EXPECT_EQ(run.started, "2026-01-11T17:11:08Z");
  EXPECT_EQ(seconds_in(run, 0).samples, (std::vector{0.001, 0.002, 0.006}));
  EXPECT_EQ(to_text(run.results[0].counters), "misses=nan cpu_seconds=0.0015");
  EXPECT_EQ(field_text(run.results[1].counters, "label"), "NaN");
  EXPECT_EQ(seconds_in(run, 2).deviation, 3e-9);
  EXPECT_EQ(sample_count(run.results[2]), 9);
  EXPECT_EQ(field_text(run.results[2].counters, "cv"), "0.27");
  EXPECT_THAT(run.source.notes.at(0), HasSubstr("new_BigO is a fit, and not a time: big_o=N"));
}

TEST(Import, MakesARunOfEachPhoronixSystem) {
  const std::vector<detail::Run> runs = runs_in(embedded::phoronix_xml);
  ASSERT_EQ(runs.size(), 2);
  EXPECT_EQ(lines_of(runs[0]),
            (Lines{"pts/stream [description=Type: Copy] system: 4268400000 B/s",
                   "pts/wake [] system: 2e-05 s", "Size & weight [] system: 102 B lower"}));
  EXPECT_EQ(lines_of(runs[1]),
            Lines{"pts/stream [description=Type: Copy] system: failed: It quit."});
  EXPECT_EQ(runs[0].label + runs[0].started + runs[1].started,
            "first2024-03-01T09:30:00Z2024-03-02T10:00:00Z");
  EXPECT_EQ(to_text(runs[0].system),
            "cpu=A CPU (2 Cores) disk=1TB, spinning graphics=A GPU os=An OS file_system=ext4");
  EXPECT_EQ(sample_count(runs[0].results[0]), 2);
  EXPECT_EQ(seconds_in(runs[0], 1).mean, 30e-6);
  EXPECT_EQ(runs[0].source.notes.at(1), "the system 'idle' has no results");
}

TEST(Import, FindsBabelStreamsRunsAmidOtherOutput) {
  const std::vector<detail::Run> runs = runs_in(embedded::babelstream_txt);
  ASSERT_EQ(runs.size(), 2);
  EXPECT_EQ(lines_of(runs[0]),
            (Lines{"Copy [precision=double array_MB=268.4] cuda:0: 1000500000 B/s",
                   "Triad [precision=double array_MB=268.4] cuda:0: 2000000000 B/s"}));
  EXPECT_EQ(runs[0].devices.at(0).name, "A GPU 40GB");
  EXPECT_EQ(runs[0].source.notes, Lines{"the run at line 14 has no figures"});
  EXPECT_EQ(lines_of(runs[1]),
            Lines{"Dot [] unknown: wrong: Validation failed on sum. Error 1e-3"});
}

TEST(Import, ReadsClpeaksLogAndXml) {
  const std::vector<detail::Run> runs = runs_in(embedded::clpeak_txt);
  ASSERT_EQ(runs.size(), 2);
  EXPECT_EQ(
      lines_of(runs[0]),
      (Lines{"Bandwidth [variant=float] opencl:0: 1.25e+10 B/s",
             "Bandwidth [variant=float2] opencl:0: failed: the file gives inf as its figure",
             "Half-precision compute [] opencl:0: skipped: No half precision support! Skipped",
             "Integer compute [] opencl:0: skipped: Tests skipped",
             "Kernel launch latency [] opencl:0: 5.5e-06 s"}));
  EXPECT_EQ(runs[1].source.notes, Lines{"line 24 is not a result: something new"});
  EXPECT_EQ(lines_in(embedded::clpeak_xml), (Lines{"matrix [variant=fp16] cuda:0: 4.25e+13 FLOP/s",
                                                   "matrix [variant=fp4] cuda:0: skipped: too old",
                                                   "global [variant=float] opencl:0: 4e+11 B/s"}));
}

TEST(Import, KeepsATablesGapsAndOtherColumns) {
  const detail::Run run = runs_in(embedded::table_csv).at(0);
  EXPECT_EQ(lines_of(run), (Lines{"rays [] 2× CPU, 8 cores: 0.25 s, 320000000 rays/s",
                                  "rays [] A GPU: 0.0125 s, 6400500000 rays/s",
                                  "rays [] A GPU: skipped: the table has no figure for it",
                                  "power [] A GPU: 250 W lower"}));
  EXPECT_EQ(run.devices.at(1).annotations,
            (detail::Fields{{"Peak TFLOPS", 19.5}, {"share", "12.5%"}}));
  EXPECT_EQ(to_text(run.results[2].annotations), "build=-O3");
}

TEST(Import, GivesATableTheSameIdHoweverItWasSaved) {
  const std::string id = runs_in(embedded::table_csv).at(0).id;
  const char* german =
      "Benchmark;;\r\n;;\r\nBenchmark;Implementation;Device;Seconds;Value;Unit;Better;Peak "
      "TFLOPS;share;build;\r\n"
      "rays;Embree;2\xD7 CPU, 8 cores;0,25;320;Mrays/s;;;100 %;'-O2\r\n"
      "rays;a|b;\x1B[1mA\u00A0GPU\x1B[0m;1,25E-02;6.400,5;Mrays/s;higher;19,5;12,5%;-O2\r\n"
      "rays;'=1+1;A GPU;-;#N/A;;;19,5;12,5%;-O3\r\n;;;;\r\n"
      "power;<script>;A GPU;;250;W;lower;19,5;12,5%\r\nMeasured in March;;;\r\nTotal;;;9\r\n";
  EXPECT_EQ(runs_in(german).at(0).id, id);
  EXPECT_EQ(runs_in(german).at(0).source.notes,
            (Lines{"row 9 is not a result: Measured in March", "row 10 is not a result: Total"}));
  EXPECT_EQ(runs_in(embedded::table_md).at(0).id, id);
  EXPECT_EQ(runs_in(embedded::table_md).at(0).source.notes,
            Lines{"the table at line 3 has no benchmark column"});
  EXPECT_NE(runs_in(with_replaced(embedded::table_csv, "0.25", "0.26")).at(0).id, id);
}

TEST(Import, GivesEveryFormatTheSameIdWithOtherLineEndsOrAByteOrderMark) {
  for (const std::string_view text : result_fixtures) {
    const std::string saved = with_replaced(text, "\n", "\r\n").insert(0, "\xEF\xBB\xBF");
    EXPECT_EQ(write_json(runs_in(saved)), write_json(runs_in(text)));
  }
}

TEST(Import, TellsATablesRowsApartByColumnUnitAndDate) {
  EXPECT_EQ(lines_in("benchmark,n,trial,seconds\na,1,1,1\na,2,1,8\na,1,2,2\na,1,3,6\n"),
            (Lines{"a [n=1] unknown: 2 s", "a [n=2] unknown: 8 s"}));
  EXPECT_EQ(lines_in("benchmark,value,unit\na,2,ms\na,3,GB/s\n"),
            (Lines{"a [unit=s] unknown: 0.002 s", "a [unit=B/s] unknown: 3000000000 B/s"}));
  const auto runs =
      runs_in("date,benchmark,seconds\n2026-01-02,a,1\n25/3/2026,a,2\n02.01.2026,b,3\n");
  ASSERT_EQ(runs.size(), 2);
  EXPECT_EQ(runs[0].results.size(), 2);
  EXPECT_EQ(runs[1].started, "2026-03-25T00:00:00Z");
}

TEST(Import, ReadsDatesAsSpreadsheetsRespellThem) {
  const auto table = [](const char* first, const char* second) {
    return runs_in(fmt::format("benchmark;date;value\na;{};1\na;{};2\n", first, second));
  };
  const std::string clean = write_json(table("2026-01-02", "2026-03-25"));
  EXPECT_EQ(write_json(table("02/01/2026", "25/03/2026")), clean);
  EXPECT_EQ(write_json(table("1/2/2026 0:00", "3/25/2026")), clean);
  EXPECT_EQ(write_json(table("2-Jan-2026", "March 25, 2026")), clean);
  EXPECT_EQ(write_json(table("46024", "46106")), clean);
  const detail::Run vague = table("2026-01-02", "spring").at(0);
  EXPECT_EQ(to_text(vague.results.at(1).axes), "date=spring");
  EXPECT_THAT(vague.source.notes.at(0), HasSubstr("row 3: 'spring' is not a date"));
}

TEST(Import, BringsFiguresToBaseUnits) {
  Lines scaled;
  for (const char* unit : {"µs", "Minutes", "GFLOPS", "MiB/sec", "GBPS", "Gbps", "gbps", "GIOPS",
                           "IOPS", "Megapixels/sec", "mJ", "Loops", "sign/s"}) {
    const detail::BaseUnit base = detail::base_unit(unit);
    scaled.push_back(fmt::format("{:g} {}", base.scale(1), base.name));
  }
  EXPECT_EQ(scaled, (Lines{"1e-06 s", "60 s", "1e+09 FLOP/s", "1.04858e+06 B/s", "1e+09 B/s",
                           "1e+09 bit/s", "1e+09 B/s", "1e+09 OP/s", "1 IOPS", "1e+06 pixels/s",
                           "1 mJ", "1 Loops", "1 sign/s"}));
}

TEST(Import, ReadsDatesAndRefusesImpossibleOnes) {
  EXPECT_EQ(detail::parse_date("2026/1/2 3:04 PM"), "2026-01-02T15:04:00Z");
  EXPECT_EQ(detail::parse_date("2026-01-01T00:30:00.123456+0100"), "2025-12-31T23:30:00Z");
  for (const char* text :
       {"", "2026-02-30", "26-01-02", "01/02/2026", "2026-01-02 25:00", "2026-01-02x"}) {
    EXPECT_EQ(detail::parse_date(text), std::nullopt) << text;
  }
}

TEST(Import, NamesThePlaceAndTheCauseOfARefusal) {
  std::string deep_xml = "<?xml version='1.0'?>";
  std::string wide_json = "{";
  for (int i = 0; i < 100'000; ++i) {
    deep_xml += "<a>";
    wide_json += fmt::format("\"{}\":0,", i);
  }
  const std::string ours(embedded::peakline_json);
  const std::vector<std::pair<std::string, const char*>> refusals{
      {" \n", "file: it is empty"},
      {"Dear reader", "Nor is it a result file of Peakline"},
      {R"({"a": 1})", "is JSON, but not from nvbench"},
      {ours.substr(0, 200), "damaged or cut short: parse error at line"},
      {with_replaced(ours, "\"version\": 1", "\"version\": 2"), "use a newer Peakline"},
      {with_replaced(ours, "0.001,", "\"fast\","),
       "runs[0].results[0].seconds.samples[1] is not a number"},
      {with_replaced(ours, "\"skipped\"", "\"ok\""),
       "runs[0].results[2] has neither seconds nor a rate"},
      {with_replaced(ours, R"("benchmark": "sort",)", ""),
       "runs[0].results[2].benchmark is missing"},
      {std::string(100'000, '['), "deeper than the limit of 64"},
      {deep_xml, "deeper than the limit of 64"},
      {wide_json, "more than the limit of 1024 keys"},
      {std::string(std::string_view(embedded::phoronix_xml).substr(0, 300)),
       "damaged or cut short at line"},
      {with_replaced(embedded::babelstream_txt, "0.00060     0.00059", ""), "line 13: Triad lacks"},
      {"benchmark,time\na,1\n", "row 1: the header lacks seconds or value"},
      {"benchmark,seconds\n", "it holds no results"},
      {"benchmark,seconds\na,1\nb,fast\n", "row 3, column seconds: 'fast' is not a number"},
      {"benchmark,seconds\na,-1\n", "'-1' is not a possible time"},
      {"benchmark,seconds\na,3 GB\n", "'3 GB' is not a time"},
      {"benchmark,seconds,unit\na,3,ms\n", "is beside a time in 'ms'"},
      {"benchmark,seconds\n,1\n", "names no benchmark"},
      {"benchmark,value,better\na,1,yes\n", "is neither higher nor lower"},
      {"benchmark,value,date\na,1,01/02/2026\n", "could start with the day or the month"},
      {"x\n\n|benchmark|value|\n|-|-|\n|a|b|\n", "file, row 5, column value"},
  };
  for (const auto& [text, message] : refusals) {
    EXPECT_THAT(refusal_of_text(text), HasSubstr(message));
  }
}

TEST(Import, RefusesALargeFileWithoutReadingIt) {
  const TemporaryFolder folder;
  folder.write("large", "");
  std::filesystem::resize_file(folder / "large", detail::largest_result_file + 1);
  EXPECT_THAT(
      [&] { return detail::read_runs(folder / "large"); },
      testing::ThrowsMessage<InvalidArgument>(HasSubstr("larger than the limit of 256 MiB")));
}

TEST(Import, SurvivesSeededDamageToEveryFixture) {
  std::mt19937 random(5);  // NOLINT(bugprone-random-generator-seed): the same damage each time
  const Lines pieces{"",  "\n",   "\"", ",",   "|",    "-",  "1e999",
                     "0", "null", "[]", "<a>", "\xFF", " : "};
  std::size_t accepted = 0;
  constexpr std::size_t tries = 80;
  for (const std::string_view fixture : result_fixtures) {
    EXPECT_TRUE(check_readers_on(std::string(fixture)));
    for (std::size_t i = 0; i < tries; ++i) {
      std::string text(fixture);
      const std::string piece =
          i % 2 == 0 ? pieces[random() % pieces.size()] : text.substr(random() % text.size(), 8);
      const std::size_t at = random() % text.size();
      text.replace(at, random() % 8, piece);
      ASSERT_NO_THROW(accepted += check_readers_on(text) ? 1U : 0U) << text;
    }
  }
  EXPECT_GT(accepted, tries);
}

TEST(Import, GivesTheListedFiguresOfRealFiles) {
  struct Listed {
    const char* file;
    std::size_t runs;
    std::size_t results;
    std::size_t without_figure;
    double first;  ///< the first figure: a mean time, or else a rate
  };
  const std::vector<Listed> listed{
      {"phoronix/v10.8.5_memory_2sys.composite.xml", 1, 2, 0, 12522.3e6},
      {"phoronix/v10.8.6_debian_ci.composite.xml", 1, 4, 0, 15101.0e6},
      {"phoronix/v5.6.0_ec2_stream_10sys.composite.xml", 10, 4, 0, 4790.5e6},
      {"phoronix/v10.8.4_llvm_142results.composite.xml", 1, 142, 7, 5013.2e6},
      {"phoronix/v8.2.0_schbench.composite.xml", 1, 42, 0, 427e-6},
      {"nvbench/unversioned_mx150.json", 1, 36, 28, 0.0002039839102511483},
      {"nvbench/unversioned_auto_throughput.json", 1, 8, 4, 0.0004639086524829754},
      {"nvbench/v1_2022_test_ref.json", 1, 126, 38, 0.0010034715849794225},
      {"nvbench/v1_2026_copy1d_run1.json", 1, 36, 0, 4.102207640761028e-06},
      {"nvbench/v1_2026_copy1d_run2.json", 1, 36, 0, 4.105202992415212e-06},
      {"gbench/2018_cuda_aggregates_by_suffix.json", 1, 26, 0, 105869.0134934435e-9},
      {"gbench/2026_cxxgraph_complexity.json", 1, 19, 0, 179.97280596355037e-9},
      {"gbench/2026_schema1_counters.json", 1, 154, 0, 542.1773690709236e-6},
      {"babelstream/v3.3_titanxp_cuda.txt", 1, 5, 0, 433182.244e6},
      {"babelstream/2020_a100_cuda.out", 4, 5, 0, 1386507.387e6},
      {"clpeak/a100.log", 1, 140, 4, 1292.96e9},
      {"clpeak/pocl_i9_13900k.log", 1, 39, 0, 45.20e9},
      {"clpeak/v2_rtx5060.xml", 1, 217, 30, 21117.0625e9},
      {"tables/opencl_devices.csv", 1, 140, 0, 333.30e9},
      {"tables/ray_tracers.csv", 1, 8, 0, 0.189140}};
  for (const auto& [file, run_count, results, without_figure, figure] : listed) {
    SCOPED_TRACE(file);
    const auto path = shared_model(std::string("../results/") + file);
    if (!path) {
      GTEST_SKIP() << no_shared_data;
    }
    const std::vector<detail::Run> runs = detail::read_runs(*path);
    EXPECT_EQ(runs.size(), run_count);
    std::vector<detail::Result> measured = runs[0].results;
    EXPECT_EQ(measured.size(), results);
    EXPECT_EQ(std::erase_if(measured,
                            [](const auto& result) { return result.status != detail::Status::ok; }),
              without_figure);
    const detail::Result& first = measured.at(0);
    EXPECT_DOUBLE_EQ(
        first.seconds ? first.seconds->mean : first.rate.value_or(detail::Rate{}).value, figure);
    EXPECT_EQ(write_json(runs_in(write_json(runs))), write_json(runs));
  }
}

TEST(Export, GivesBackACsvsCasesAndFigures) {
  detail::Run run = sample_run();
  run.id = "an id";
  run.label = "=1+1";
  run.devices[0].annotations = {{"price", -2.5}};
  const detail::Run read = runs_in(detail::write_csv({run})).at(0);
  EXPECT_EQ(lines_of(read), lines_of(run));
  EXPECT_EQ(read.id + read.label + read.devices.at(0).name, "an id=1+1A GPU");
  EXPECT_EQ(read.devices[0].annotations, run.devices[0].annotations);
  EXPECT_EQ(read.results.at(1).role, Role::peer);
  EXPECT_EQ(seconds_in(read, 0).ci_low, seconds_in(run, 0).ci_low);
}

TEST(Export, WritesWhatNvbenchsCompareScriptReads) {
  detail::Run run = sample_run();
  run.results[0].flags = {"throttled"};
  reject(run.results[2], detail::Status::wrong, "a wrong sum");
  const std::string text = write_nvbench(run);
  const detail::Run read = runs_in(text).at(0);
  EXPECT_EQ(lines_of(read).at(2),
            "scan [type=i32 elements=268435456 Implementation=cub] cuda:0: skipped: a wrong sum");
  EXPECT_EQ(seconds_in(read, 0).mean, 725e-6);
  EXPECT_NEAR(seconds_in(read, 0).deviation, 1.0253e-3, 1e-7);
  for (
      const char* needed :
      {R"({"name":"elements","type":"int64","flags":"",)",
       R"("nv/cold/time/gpu/stdev/relative","name":"Noise","hint":"percentage","data":[{"name":"value","type":"float64","value":null}])"}) {
    EXPECT_THAT(with_replaced(with_replaced(text, " ", ""), "\n", ""), HasSubstr(needed));
  }
}

TEST(Export, GivesGoogleBenchmarkARowForEachSampleThatCounts) {
  detail::Run run = sample_run();
  run.results[0].flags = {"throttled"};
  const detail::Run read = runs_in(write_gbench(run)).at(0);
  EXPECT_EQ(read.results.at(0).benchmark, "scan/type:i32/elements:268435456/peakline/cuda:0");
  EXPECT_EQ(sample_count(read.results[0]), 2);
  EXPECT_EQ(seconds_in(read, 1).samples, std::vector{900e-6});
}

TEST(Export, MakesAPhoronixSystemOfEachDeviceAndImplementation) {
  const std::string text = write_phoronix(runs_in(embedded::table_csv));
  EXPECT_THAT(text, HasSubstr("<Identifier>A GPU - &lt;script&gt;</Identifier>"));
  EXPECT_THAT(text, HasSubstr("<Scale>Mrays/s</Scale>"));
  const std::vector<detail::Run> read = runs_in(text);
  ASSERT_EQ(read.size(), 4);
  EXPECT_EQ(lines_of(read[1]), Lines{"rays [] system: 6400500000 rays/s"});
  EXPECT_EQ(lines_of(read[3]), Lines{"power [] system: 250 W lower"});
  EXPECT_EQ(lines_in(write_phoronix(runs_in(embedded::phoronix_xml))),
            lines_in(embedded::phoronix_xml));
}

}  // namespace
}  // namespace peakline::test

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/files.hpp"
#include "support/program.hpp"
#include "support/records.hpp"
#include "tuning/tuning_file.hpp"

namespace peakline::test {
namespace {

using testing::HasSubstr;

class TuneCommand : public testing::Test {
 protected:
  /// On the real CPU, after which the tuning file is named.
  [[nodiscard]] Outcome run(const std::string& arguments) const {
    return run_program(
        arguments + " -d cpu --mode warm --max-time 0.001 --json -",
        "env -u HWLOC_SYNTHETIC PEAKLINE_TUNING='" + (folder / "tuning").string() + "'");
  }

  [[nodiscard]] Outcome run_tiled(const std::string& arguments) const {
    return run(arguments + " tiled" + load("test_modules/tunable.so"));
  }

  TemporaryFolder folder;
};

TEST_F(TuneCommand, SavesTheBestShapeOfEachCaseForRunToUse) {
  const Outcome tuned = run_tiled("tune");
  ASSERT_EQ(tuned.status, 0) << tuned.errors;
  const auto cases = tuned.json()["devices"][0]["cases"];
  EXPECT_EQ(cases[0]["changed"].dump(), "{}");
  EXPECT_EQ(cases[1]["axes"].dump(), R"({"size":4})");
  EXPECT_EQ(cases[1]["best"]["shape"].dump(), R"({"block":4,"order":"rows"})");
  EXPECT_EQ(cases[1]["shapes_tried"], 10);
  EXPECT_THAT(tuned.errors, testing::ContainsRegex("size=4 +block=4 order=rows .* 2.50×"));
  EXPECT_THAT(tuned.errors, HasSubstr("block=8: skipped: the block is too large"));
  EXPECT_THAT(tuned.errors, HasSubstr("block=16: failed: no such launch"));

  ASSERT_EQ(run_tiled("tune -a size=2").status, 0);  // which keeps the others
  const auto results = run_tiled("run -a size=1,2,3,4").results();
  ASSERT_EQ(results.size(), 4U);
  EXPECT_EQ(counter(results[0], "shape.block"), 1);
  EXPECT_EQ(counter(results[1], "shape.block"), 2);
  EXPECT_EQ(counter(results[2], "shape.block"), 1);
  EXPECT_EQ(counter(results[3], "shape.block"), 4);
  EXPECT_EQ(detail::to_text(results[3].axes), "size=4");
  EXPECT_THAT(results[3].remark, HasSubstr("tuned: block=4"));
}

TEST_F(TuneCommand, OutlivesACrashAndFindsAWrongShape) {
  const Outcome tuned = run_tiled("tune --no-save -a size=3,5 -a order=rows");
  EXPECT_EQ(tuned.status, 1);
  EXPECT_THAT(tuned.errors, HasSubstr("block=16: failed: it crashed"));
  EXPECT_THAT(tuned.errors, HasSubstr("block=16: wrong: element 0 is 0, not 7"));
  EXPECT_EQ(tuned.json()["devices"][0]["cases"][1]["changed"].dump(), R"({"block":4})");
  EXPECT_FALSE(std::filesystem::exists(folder / "tuning"));
}

TEST_F(TuneCommand, LeavesANamedAxisInTheCase) {
  const auto results = run_tiled("run -a size=1 -a block=2,4").results();
  ASSERT_EQ(results.size(), 2U);
  EXPECT_EQ(detail::to_text(results[1].axes), "size=1 block=4");
}

TEST_F(TuneCommand, SearchesTheLibraryWhichThenFollowsTheFile) {
  const std::string scan = " scan -a elements=2^16 --impl peakline -a type=i32,u32,f32";
  const Outcome tuned = run("tune" + scan);
  ASSERT_EQ(tuned.status, 0) << tuned.errors;
  const auto device = tuned.json()["devices"][0];
  ASSERT_EQ(device["cases"].size(), 1U);  // i32 stands for u32, and floats keep their shape
  EXPECT_EQ(device["cases"][0]["shapes_tried"], 5);
  EXPECT_EQ(device["cases"][0]["rejected"].size(), 0U);

  const DeviceInfo cpu = Device("cpu").info();
  const detail::TuningFile file{
      .kernels = {{"scan", detail::key_of({"scan", 4, 1 << 16}), {{"chunk_kib", 16}}}},
      .benchmarks = {}};
  folder.write(detail::tuning_path("tuning", cpu), detail::write_tuning(file, cpu));
  const auto results = run("run" + scan).results();
  ASSERT_EQ(results.size(), 3U);
  EXPECT_EQ(counter(results[1], "shape.chunk_kib"), 16);
  EXPECT_EQ(detail::find(results[2].counters, "shape.chunk_kib"), nullptr);
}

TEST_F(TuneCommand, MovesADamagedFileAside) {
  const auto name = detail::tuning_path("tuning", Device("cpu").info());
  folder.write(name, "{");
  EXPECT_THAT(run_tiled("tune -a size=1").errors, HasSubstr("it is damaged"));
  EXPECT_EQ(detail::read_trimmed((folder / name).string() + ".old"), "{");
  EXPECT_THAT(detail::read_trimmed(folder / name), HasSubstr(R"("name":"tiled")"));
}

TEST_F(TuneCommand, SaysWhyItCannotStart) {
  folder.write("tuning", "a file, where the folder should be");
  for (const auto& [outcome, cause] :
       {std::pair(run("tune peak.copy"), "no chosen benchmark has launch shapes"),
        std::pair(run("tune scan"), "cannot write"),
        std::pair(run("tune reduce --no-save"), "no shapes to choose on these devices"),
        std::pair(run_program("tune scan"), "PEAKLINE_TUNING is off")}) {
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace peakline::test

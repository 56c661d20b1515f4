// The MD5 and Julia benchmarks, through the program.

#include <fmt/format.h>
#include <stb_image.h>

#include <map>

#include "support/devices.hpp"
#include "support/program.hpp"
#include "support/records.hpp"

namespace peakline::test {
namespace {

using detail::Result;
using testing::HasSubstr;
using testing::Pair;

/// Of each implementation that is not verified.
std::map<std::string, std::string> reasons_against(const std::vector<Result>& results) {
  std::map<std::string, std::string> reasons;
  for (const Result& result : results) {
    if (!result.verified) {
      reasons[result.implementation] = result.reason;
    }
  }
  return reasons;
}

using Md5Suite = OnDevice;
INSTANTIATE_TEST_SUITE_P(On, Md5Suite, every_back_end(), back_end_name);

TEST_P(Md5Suite, ChecksEqualAndMixedLengths) {
  const auto results =
      results_of_run("md5 -a length=0,1000 -a lengths=equal,mixed -a bytes=2100000", GetParam());
  EXPECT_THAT(reasons_against(results), testing::IsEmpty());
  EXPECT_EQ(std::ranges::count(results, "peakline", &Result::implementation), 4);
}

// The sizes end at a key, inside a row, at a row, and just past a chunk.
TEST_P(Md5Suite, FindsTheFirstKeyAndTheLastInRaggedSpaces) {
  const auto results =
      results_of_run("md5.search -a keys=1,69,2310,17921 -a planted_at=0,0.5,1", GetParam());
  EXPECT_THAT(reasons_against(results), testing::IsEmpty());
  std::vector<double> planted;
  planted.reserve(results.size());
  for (const Result& result : results) {
    planted.push_back(counter(result, "planted"));
  }
  EXPECT_THAT(planted,
              testing::UnorderedElementsAre(0, 0, 0, 0, 34, 68, 0, 1155, 2309, 0, 8960, 17920));
}

TEST_P(Md5Suite, FindsARandomKeyWithAndWithoutShortcuts) {
  const auto results = results_of_run("md5.search -a keys=20011 -a hash=partial,whole", GetParam());
  EXPECT_EQ(results.size(), 2U);
  EXPECT_THAT(reasons_against(results), testing::IsEmpty());
}

TEST_P(Md5Suite, FindsAKeyWhoseFifthByteIsNotZero) {
#ifdef __SANITIZE_ADDRESS__
  if (device().backend() == Backend::cpu) {
    GTEST_SKIP() << "an instrumented sweep of so many keys takes half a minute";
  }
#endif
  const auto results =
      results_of_run("md5.search --quick -a keys=24100000 -a planted_at=0.999", GetParam());
  ASSERT_EQ(results.size(), 1U);
  EXPECT_TRUE(results[0].verified) << results[0].reason;
  EXPECT_EQ(counter(results[0], "keys_tried"), 24'100'000);
}

TEST(Md5Checks, NoticeOneWrongBitAndOneSkippedKey) {
  EXPECT_THAT(
      reasons_against(results_of_run("md5 md5.search -a length=32 -a bytes=3200 -a keys=3000" +
                                         load("test_modules/md5_faults.so"),
                                     "cpu")),
      testing::ElementsAre(Pair("counts_a_skipped_key", HasSubstr("chunk 0 has the checksum")),
                           Pair("finds_another_key", HasSubstr("was not found")),
                           Pair("flips_a_bit", HasSubstr("digest 99 is ")),
                           Pair("skips_a_key", "chunk 0 counted 2999 keys, not 3000")));
}

using JuliaSuite = OnDevice;
INSTANTIATE_TEST_SUITE_P(On, JuliaSuite, every_back_end(), back_end_name);

TEST_P(JuliaSuite, DrawsRaggedTilesAndSavesThePicture) {
  const TemporaryFolder folder;
  const std::string path = folder / "julia.png";
  const auto results = results_of_run(
      "julia -a width=163 -a height=91 -a output=device,host -a picture=" + path, GetParam());
  EXPECT_EQ(results.size(), 2U);
  EXPECT_THAT(reasons_against(results), testing::IsEmpty());

  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load(path.c_str(), &width, &height, nullptr, 3), stbi_image_free);
  ASSERT_EQ(std::pair(width, height), std::pair(163, 91));
  const auto is_orange = [&](std::size_t x, std::size_t y) {
    const stbi_uc* pixel = pixels.get() + 3 * (y * 163 + x);
    return pixel[0] > pixel[2];
  };
  EXPECT_TRUE(is_orange(81, 45)) << "the set is in the middle";
  EXPECT_FALSE(is_orange(0, 0));
}

TEST(JuliaChecks, NoticeAChangedScene) {
  const auto results = results_of_run(
      "julia -a width=96 -a height=54" + load("test_modules/julia_faults.so"), "cpu");
  EXPECT_EQ(results.size(), 5U);
  EXPECT_THAT(reasons_against(results),
              testing::ElementsAre(Pair("has_no_shadows", HasSubstr("differ from the reference")),
                                   Pair("iterates_8_times", HasSubstr("differ from the reference")),
                                   Pair("leaves_a_row_out", HasSubstr("pixel (0, 53)"))));
}

TEST(JuliaChecks, RefuseAPictureThatCannotBeSavedBeforeRunning) {
  const TemporaryFolder folder;
  for (const auto& [name, cause] :
       {std::pair{"julia.jpg", "must end in .png"}, {"absent/julia.png", "No such file"}}) {
    const Outcome outcome =
        run_program("run julia -d cpu --no-store -a picture=" + (folder / name).string());
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace peakline::test

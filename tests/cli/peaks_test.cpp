// The peaks of the caches, the link, the matrix units and the roofline, through the program, at
// awkward sizes, and beside implementations that do too little.

#include <fmt/format.h>

#include "support/devices.hpp"
#include "support/program.hpp"
#include "support/records.hpp"

namespace peakline::test {
namespace {

using detail::Result;

class Peaks : public OnDevice {
 protected:
  /// The faulty implementation must be found wrong, and the others right. Returns our own.
  static std::vector<Result> run_beside_faults(const std::string& arguments) {
    const Outcome outcome =
        run_program(fmt::format("run {} -d {} --quick --samples 1 --no-store --json -{}", arguments,
                                GetParam(), load("test_modules/peak_faults.so")));
    std::vector<Result> own;
    for (const Result& result : outcome.results()) {
      const bool is_faulty = result.implementation == "faulty";
      EXPECT_THAT(name_of(result.status), testing::AnyOf("skipped", is_faulty ? "wrong" : "ok"))
          << result.benchmark << ' ' << detail::to_text(result.axes) << " by "
          << result.implementation << ": " << result.reason;
      EXPECT_THAT(result.flags, testing::Not(testing::Contains("above_rated_peak")));
      if (!is_faulty && result.role == Role::own) {
        own.push_back(result);
      }
    }
    return own;
  }

  static auto is_verified() { return testing::Field(&Result::verified, true); }

  static auto is_skipped_for(const char* cause) {
    return testing::Field(&Result::reason, testing::HasSubstr(cause));
  }

  static double amount_of(const Result& result) {
    return result.rate.value_or(detail::Rate{}).value *
           result.seconds.value_or(detail::Seconds{}).median;
  }

  [[nodiscard]] bool is_native_cpu() const { return device().backend() == Backend::cpu; }
};
INSTANTIATE_TEST_SUITE_P(On, Peaks, every_back_end(), back_end_name);

TEST_P(Peaks, CacheCountsEveryPassAndSplitsWhatDoesNotFit) {
  const std::size_t beyond = device().info().cache_bytes / 4096 * 4096 + 12288;
  const auto results = run_beside_faults(fmt::format("peak.cache -a bytes=4096,21000,{}", beyond));
  ASSERT_EQ(results.size(), 3U);
  EXPECT_THAT(results, testing::Each(is_verified()));
  const double counted = 20480 * counter(results[1], "passes") * counter(results[1], "groups");
  EXPECT_NEAR(amount_of(results[1]), counted, 1e-9 * counted);
  EXPECT_FALSE(results[1].limit);
  if (device().info().cache_bytes != 0) {
    EXPECT_NEAR(amount_of(results[2]) / counter(results[2], "passes"), static_cast<double>(beyond),
                1);
  }
}

TEST_P(Peaks, LatencyIsTheTimeOfOneLoad) {
  const auto results = run_beside_faults("peak.latency -a bytes=4096,70001");
  ASSERT_EQ(results.size(), 2U);
  EXPECT_THAT(results, testing::Each(is_verified()));
  EXPECT_NEAR(amount_of(results[1]), 1, 1e-9);
}

TEST_P(Peaks, TextureReadsSquareAndOblongImagesInBothPatterns) {
  const auto results =
      run_beside_faults("peak.texture -a bytes=4096,40000 -a pattern=sequential,scattered");
  ASSERT_EQ(results.size(), 4U);
  if (is_native_cpu()) {
    EXPECT_THAT(results, testing::Each(is_skipped_for("no texture units")));
  } else {
    EXPECT_THAT(results, testing::Each(is_verified()));
    EXPECT_EQ(results[3].remark, "64 x 32");
  }
}

TEST_P(Peaks, TransfersAndTheHostTriadMoveEveryWord) {
  const auto results = run_beside_faults(
      "peak.transfer peak.host_triad -a direction=upload,download,both -a memory=pinned,pageable "
      "-a bytes=4300001");
  ASSERT_EQ(results.size(), 6 + 2U);
  if (is_native_cpu()) {
    EXPECT_THAT(results, testing::Each(is_skipped_for("the CPU is the host")));
  } else {
    EXPECT_THAT(results, testing::Each(is_verified()));
    EXPECT_NEAR(amount_of(results[4]), 2 * 4299968, 1);
    EXPECT_NEAR(amount_of(results[6]), 3 * 4299968, 1);
  }
}

TEST_P(Peaks, RooflineDoesTheFlopsOfItsIntensity) {
  const auto results = run_beside_faults("peak.roofline -a intensity=200.5");
  ASSERT_THAT(results, testing::ElementsAre(is_verified()));
  EXPECT_EQ(counter(results[0], "job_flops") / counter(results[0], "job_bytes"), 200.5);
}

// CLBlast compiles for too long to be among these.
using MatrixPeaks = Peaks;
INSTANTIATE_TEST_SUITE_P(On, MatrixPeaks, testing::Values("cpu", "cuda:0"), back_end_name);

TEST_P(MatrixPeaks, AreCheckedInEveryType) {
  const auto results = run_beside_faults("peak.gemm -a type=f32,f64,tf32,f16,bf16,f8,i8 -a n=150");
  ASSERT_EQ(results.size(), 7U);
  if (results[0].reason.find("cannot be loaded") != std::string::npos) {
    GTEST_SKIP() << results[0].reason;
  }
  EXPECT_THAT(std::span(results).first(2), testing::Each(is_verified()));
  EXPECT_EQ(counter(results[0], "job_flops"), 2 * 144 * 144 * 144);
  if (is_native_cpu()) {
    EXPECT_THAT(results[3], is_skipped_for("only on CUDA"));
  } else {
    EXPECT_THAT(results[3], is_verified());
  }
}

using GpuPairs = Peaks;
INSTANTIATE_TEST_SUITE_P(On, GpuPairs, testing::Values("cuda:0"), back_end_name);

TEST_P(GpuPairs, CopyToEachGpuThatIsPresent) {
  const auto results = run_beside_faults(
      "peak.transfer -a direction=both -a memory=cuda:0,cuda:1,cuda:99 -a bytes=100000");
  EXPECT_THAT(results, testing::ElementsAre(is_verified(),
                                            testing::AnyOf(is_verified(), is_skipped_for("cuda:1")),
                                            is_skipped_for("cuda:99")));
}

TEST(PeakAxes, RefuseAnUnknownKindOfMemory) {
  const Outcome outcome = run_program("run peak.transfer -a memory=managed --no-store");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors, testing::HasSubstr("pinned, pageable, or a GPU"));
}

}  // namespace
}  // namespace peakline::test

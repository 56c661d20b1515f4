#include "tuning/tuning_file.hpp"

#include <gmock/gmock.h>

#include <array>
#include <peakline/version.hpp>

#include "embedded/tuning_version_1.hpp"
#include "support/program.hpp"
#include "tuning/saved_shapes.hpp"

namespace peakline::test {
namespace {

using detail::SavedShapes;
using testing::HasSubstr;

std::string replaced(std::string text, const std::string& old, const std::string& by) {
  return text.replace(text.find(old), old.size(), by);
}

class TuningFile : public testing::Test {
 protected:
  static constexpr const char* name = "cuda-a-gpu-80-gb-x132/580.1-cuda-13.0.json";
  static constexpr std::array<unsigned, 3> allowed{128, 256, 512};

  TuningFile() {
    gpu.id = "cuda:0";
    gpu.backend = Backend::cuda;
    gpu.name = "A GPU (80 GB)";
    gpu.architecture = "sm_90";
    gpu.compute_units = 132;
    gpu.driver = "580.1, CUDA 13.0";
    folder.write(name, fixture);
  }

  /// The threads that are saved for the workload, or 0.
  [[nodiscard]] unsigned threads(const detail::Workload& workload) const {
    return SavedShapes(folder / "", gpu).kernel_value(workload, "threads", allowed).value_or(0);
  }

  /// Expects the built-in shape, and gives all that several look-ups print.
  [[nodiscard]] std::string warnings() const {
    testing::internal::CaptureStderr();
    const SavedShapes saved(folder / "", gpu);
    for (int call = 0; call < 3; ++call) {
      EXPECT_EQ(saved.kernel_value({"scan", 4, 65536}, "threads", allowed), std::nullopt);
    }
    return testing::internal::GetCapturedStderr();
  }

  void expect_one_warning(const std::string& cause) const {
    const std::string printed = warnings();
    EXPECT_THAT(printed, HasSubstr(cause));
    EXPECT_THAT(printed, HasSubstr(name));
    EXPECT_EQ(std::ranges::count(printed, '\n'), 1) << printed;
  }

  const std::string fixture =
      replaced(std::string(embedded::tuning_version_1), "0.1.0", std::string(version()));
  TemporaryFolder folder;
  DeviceInfo gpu;
};

TEST_F(TuningFile, OfVersion1IsReadAndWrittenBackUnchanged) {
  EXPECT_EQ(detail::tuning_path(folder / "", gpu), folder / name);
  EXPECT_EQ(detail::write_tuning(detail::read_tuning(folder / name, gpu), gpu), fixture);
}

TEST_F(TuningFile, ServesTheNearestSizeOfTheSameWidthWithinAFactorOfFour) {
  EXPECT_EQ(threads({"scan", 4, 65536}), 256U);
  EXPECT_EQ(threads({"scan", 4, 130'000}), 256U);
  EXPECT_EQ(threads({"scan", 4, 140'000}), 0U);  // nearer to a size where nothing won
  EXPECT_EQ(threads({"scan", 4, 16384}), 256U);
  EXPECT_EQ(threads({"scan", 4, 16383}), 0U);
  EXPECT_EQ(threads({"scan", 4, 0}), 0U);
  EXPECT_EQ(threads({"scan", 8, 65536}), 0U);
  EXPECT_EQ(threads({"reduce", 4, 65536}), 0U);
  EXPECT_EQ(threads({"top_k", 4, 65536, 500}), 512U);
  EXPECT_EQ(threads({"top_k", 4, 65536, 1}), 0U);
}

TEST_F(TuningFile, ServesAUsersAxisOnlyInItsOwnCase) {
  const SavedShapes saved(folder / "", gpu);
  const detail::Fields axes{{"rows", 10}, {"type", "f32"}, {"keep", 0.5}};
  EXPECT_EQ(saved.axis_value("mine", axes, "block", {64, 128}), Value(128));
  EXPECT_EQ(saved.axis_value("mine", axes, "order", {"a", "z"}), Value("z"));
  EXPECT_EQ(
      saved.axis_value("mine", {{"rows", 11}, {"type", "f32"}, {"keep", 0.5}}, "block", {128}),
      std::nullopt);
  EXPECT_EQ(saved.axis_value("other", axes, "block", {64, 128}), std::nullopt);
}

TEST_F(TuningFile, ReadsAsAnEditorOnWindowsSavesIt) {
  std::string saved = "\xEF\xBB\xBF";
  for (const char letter : fixture) {
    saved += letter == '\n' ? "\r\n" : std::string(1, letter);
  }
  folder.write(name, saved);
  EXPECT_EQ(threads({"scan", 4, 65536}), 256U);
}

TEST_F(TuningFile, OfAnotherDeviceIsPassedOverInSilence) {
  gpu.compute_units = 66;
  EXPECT_EQ(warnings(), "");
}

TEST_F(TuningFile, OfAnotherDriverIsStale) {
  gpu.driver = "590.2, CUDA 13.1";
  EXPECT_THAT(warnings(), HasSubstr("for other drivers"));
}

TEST_F(TuningFile, ThatIsStaleDamagedOrOutOfRangeWarnsOnce) {
  const std::vector<std::pair<std::string, std::string>> files{
      {replaced(fixture, "\"version\": 1", "\"version\": 2"), "version 2, not 1"},
      {replaced(fixture, std::string(version()), "0.0.1"), "peakline \"0.0.1\""},
      {replaced(fixture, "580.1", "570.0"), "driver \"570.0"},
      {"", "damaged"},
      {"[]", "damaged"},
      {fixture.substr(0, fixture.size() / 2), "damaged"},
      {std::string(100'000, '['), "nests too deeply"},
      {std::string(17 << 20, ' '), "larger than 16 MiB"},
      {replaced(fixture, "262144", "-1"), "has no size"},
      {replaced(fixture, "256}", "null}"), "damaged"},
      {replaced(fixture, "256}", "0}"), "threads for scan is out of range"},
      {replaced(fixture, "256}", "4294967552}"), "out of range"},
      {replaced(fixture, "256}", "\"many\"}"), "out of range"}};
  for (const auto& [content, cause] : files) {
    SCOPED_TRACE(cause);
    folder.write(name, content);
    expect_one_warning(cause);
  }
  std::filesystem::remove(folder / name);
  std::filesystem::create_directory(folder / name);
  expect_one_warning("cannot be read");
}

}  // namespace
}  // namespace peakline::test

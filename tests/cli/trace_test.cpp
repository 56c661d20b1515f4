#include <fmt/format.h>

#include "support/answers.hpp"
#include "support/files.hpp"
#include "support/meshes.hpp"
#include "support/model_files.hpp"
#include "support/program.hpp"
#include "support/queries.hpp"
#include "support/shared_data.hpp"

namespace peakline::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr std::string_view header = "volume,surface,distance,next_volume,closest";

/// A folder with a model in it, where the program runs.
class Workplace : public TemporaryFolder {
 public:
  explicit Workplace(const Mesh& mesh = cube(5)) { write("model.obj", to_obj(mesh)); }

  [[nodiscard]] Outcome run(const std::string& arguments) const {
    return run_program("trace " + arguments, fmt::format("cd '{}' &&", (*this / "").string()));
  }

  [[nodiscard]] Outcome trace(const std::string& rays, const std::string& options = "") const {
    write("rays.csv", rays);
    return run("model.obj --rays rays.csv " + options);
  }
};

/// More rays than a batch holds, each a different distance from the cube's face.
std::string many_rays(int count) {
  std::string rays = "x,y,z,u,v,w\n";
  for (int i = 0; i < count; ++i) {
    rays += fmt::format("{},0,0,1,0,0\n", -5 - i);
  }
  return rays;
}

void expect_answers(const Outcome& outcome, const std::vector<DagmcAnswer>& answers) {
  ASSERT_EQ(outcome.status, 0) << outcome.errors;
  const auto lines = detail::split(outcome.output, '\n');
  ASSERT_EQ(lines.size(), answers.size() + 1);
  for (std::size_t i = 0; i < answers.size(); ++i) {
    std::vector<double> cells;
    for (const std::string_view cell : detail::split(lines[i + 1], ',')) {
      cells.push_back(std::stod(std::string(cell)));
    }
    const DagmcAnswer& right = answers[i];
    ASSERT_THAT(cells, testing::ElementsAre(
                           right.volume, right.surface, testing::DoubleNear(right.distance, 1e-9),
                           right.next_volume, testing::DoubleNear(right.closest, 1e-9)))
        << "row " << i + 2;
  }
}

class TraceOn : public OnScene {};
INSTANTIATE_TEST_SUITE_P(On, TraceOn, every_device(), back_end_name);

TEST_P(TraceOn, AnswersEachRowInTheVolumeThatItNamesOrStartsIn) {
  const Outcome outcome = Workplace().trace(
      "note,x,y,z,u,v,w,volume\n"
      "centre,0,0,0,2,0,0,\n"
      "outside,-10,0,0,1,0,0,\n"
      "named,-10,0,0,1,0,0,1\n"
      "away,-6,0,0,-1,0,0,0\n"
      "never in it,-6,0,0,-1,0,0,1\n",
      fmt::format("-d {}", GetParam()));
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_THAT(detail::split(outcome.output, '\n'),
              testing::ElementsAre(header, "1,1,5,0,5", "0,1,5,1,5", "1,1,15,0,5", "0,0,inf,0,1",
                                   "1,0,inf,0,1"));
}

TEST_P(TraceOn, GivesDagmcsAnswersWithAndWithoutTheVolumeColumn) {
  for (const std::string name : models_with_answers) {
    SCOPED_TRACE(name);
    const auto path = shared_model(name + ".h5m");
    if (!path) {
      GTEST_SKIP() << no_shared_data;
    }
    const std::string rays = answers_beside(*path);
    const std::string command = fmt::format("trace '{}' -d {} --rays ", path->string(), GetParam());
    const std::vector<DagmcAnswer> answers = read_answers(rays);
    expect_answers(run_program(fmt::format("{}'{}'", command, rays)), answers);
    // The CPU finds the volumes for Vulkan, and lavapipe takes seconds to build a large scene.
    if (device().backend() != Backend::vulkan) {
      expect_answers(run_program(command + "-", fmt::format("cut -d, -f2- '{}' |", rays)), answers);
    }
  }
}

TEST(Trace, NamesTheVolumeBeyondASharedSurface) {
  const Workplace folder;
  folder.write("model.h5m", H5mFile(two_cubes_sharing_a_surface()).bytes());
  folder.write("rays.csv", "x,y,z,u,v,w\n1,0,0,1,0,0\n5,0,0,1,0,0\n8,0,0,-1,0,0\n");
  EXPECT_THAT(detail::split(folder.run("model.h5m --rays rays.csv").output, '\n'),
              testing::ElementsAre(header, "7,20,4,3,4", "3,35,10,0,0", "3,20,3,7,3"));
}

TEST(Trace, WritesDistancesWithSeventeenDigits) {
  EXPECT_THAT(Workplace().trace("x,y,z,u,v,w\n0.1,0,0,1,0,0\n").output,
              testing::ContainsRegex("\n1,1,4\\.[0-9]{16},0,4\\.[0-9]{16}$"));
}

TEST(Trace, ReadsASpreadsheetsFileFromStandardInput) {
  const Workplace folder;
  folder.write("rays.csv",
               "\xEF\xBB\xBFRays;;\r\n\r\nVolume;X;Y;Z;U;V;W\r\n1,00;\"2,5\";0;0;1;0;0\r\n;;;\r\n");
  EXPECT_EQ(folder.run("model.obj --rays - <rays.csv").output,
            fmt::format("{}\n1,1,2.5,0,2.5", header));
}

TEST(Trace, OfNoRaysIsAHeader) { EXPECT_EQ(Workplace().trace("x,y,z,u,v,w\n").output, header); }

TEST(Trace, KeepsRowsInOrderAcrossBatches) {
  constexpr int count = 1 << 16;  // a whole number of batches
  const Outcome outcome = Workplace().trace(many_rays(count));
  const auto lines = detail::split(outcome.output, '\n');
  ASSERT_EQ(lines.size(), count + 1);
  for (std::size_t i = 1; i < count; ++i) {
    const auto distance = detail::parse_number<double>(detail::split(lines[i + 1], ',').at(2));
    ASSERT_NEAR(distance.value_or(-1), static_cast<double>(i), 1e-9);
  }
}

TEST(Trace, AnswersEarlyRowsBeforeItReadsLateOnes) {
  const Outcome outcome = Workplace().trace(many_rays(40'000) + "oops\n");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("row 40002"));
  EXPECT_GT(std::ranges::count(outcome.output, '\n'), 30'000);
}

TEST(Trace, NamesTheRowColumnAndCauseOfABadRay) {
  const Workplace folder;
  for (const auto& [row, cause] : std::vector<std::pair<std::string, std::string>>{
           {"1,0,0,0,0,0,0", "rays.csv, row 3: the direction in columns u, v and w is zero"},
           {"1,0,0,0,1,nan,0", "row 3, column v: 'nan' is not a finite number"},
           {"1,inf,0,0,1,0,0", "row 3, column x: 'inf' is not a finite number"},
           {"1,0,0,zero,1,0,0", "row 3, column z: 'zero' is not a number"},
           {"1,0,0,0,1,0", "row 3, column w: an empty cell"},
           {"2,0,0,0,1,0,0", "row 3, column volume: '2' is not a volume of the model"},
           {"-1,0,0,0,1,0,0", "'-1' is not a volume"},
           {"1.5,0,0,0,1,0,0", "'1.5' is not a volume"}}) {
    const Outcome outcome = folder.trace("volume,x,y,z,u,v,w\n1,0,0,0,1,0,0\n" + row);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.output, "");
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
  }
}

TEST(Trace, NamesAFileOrDeviceThatItCannotUse) {
  const Workplace folder;
  folder.write("rays.csv", many_rays(1));
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"model.obj", "--rays"},
           {"model.obj --rays absent.csv", "cannot read 'absent.csv'"},
           {"model.obj --rays .", "cannot read '.'"},
           {"model.obj --rays model.obj", "there is no header"},
           {"absent.obj --rays rays.csv", "absent.obj"},
           {"model.obj --rays rays.csv -d cuda:99", "cuda:99"},
           {"model.obj --rays rays.csv -o absent/hits.csv", "cannot write 'absent/hits.csv'"},
           {"model.obj --rays rays.csv -o ./rays.csv", "is an input too"}}) {
    const Outcome outcome = folder.run(arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
  }
}

TEST(Trace, ReportsALostRayAndStillAnswersEveryRow) {
  const Workplace folder(cube_with_a_hole());
  for (const char* volume : {"1", ""}) {
    const Outcome outcome =
        folder.trace(fmt::format("volume,x,y,z,u,v,w\n{0},0,0,0,0,1,0\n{0},0,0,0,1,0,0\n", volume));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.output, fmt::format("{}\n1,1,5,0,5\n1,0,inf,0,5", header));
    EXPECT_THAT(outcome.errors, HasSubstr("row 3: the ray is lost in volume 1 (no material)"));
  }
}

TEST(Trace, NamesTheFirstLostRaysWithTheirMaterialAndCountsTheRest) {
  const Workplace folder;
  folder.write("model.h5m", H5mFile(cube_with_a_hole()).bytes());
  std::string rays = "x,y,z,u,v,w\n";
  for (int i = 0; i < 25; ++i) {
    rays += "0,0,0,1,0,0\n";
  }
  folder.write("rays.csv", rays);
  const Outcome outcome = folder.run("model.h5m --rays rays.csv -o hits.csv");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, HasSubstr("row 11: the ray is lost in volume 7 (steel)\n"
                                        "peakline: 25 rays are lost"));
  EXPECT_EQ(std::ranges::count(detail::read_trimmed(folder / "hits.csv"), '\n'), 25);
}

TEST(Trace, ReportsARayLostInTheRealBrokenModel) {
  const auto path = shared_model("openmc_broken_model.h5m");
  if (!path) {
    GTEST_SKIP() << no_shared_data;
  }
  const Workplace folder;
  folder.write("rays.csv", "volume,x,y,z,u,v,w\n3,9.5,0,0,1,0,0\n");
  const Outcome outcome = folder.run(fmt::format("'{}' --rays rays.csv", path->string()));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, HasSubstr("lost in volume 3 (clad)"));
}

TEST(Trace, ReplacesAnOldFileOnlyWithAWholeOne) {
  const Workplace folder;
  folder.write("out/hits.csv", "old");
  fs::create_symlink("out/hits.csv", folder / "link.csv");
  for (const std::string name : {"out/hits.csv", "link.csv", "out/new.csv"}) {
    EXPECT_EQ(folder.trace(many_rays(33'000) + "oops\n", "-o " + name).status, 2);
    EXPECT_EQ(detail::read_trimmed(folder / "out/hits.csv"), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder / "out"), {}), 1);
  }
  EXPECT_EQ(folder.trace(many_rays(0), "-o link.csv").output, "");
  EXPECT_EQ(detail::read_trimmed(folder / "out/hits.csv"), header);
  EXPECT_TRUE(fs::is_symlink(folder / "link.csv"));
}

}  // namespace
}  // namespace peakline::test

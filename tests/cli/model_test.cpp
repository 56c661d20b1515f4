#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/meshes.hpp"
#include "support/model_files.hpp"
#include "support/program.hpp"

namespace peakline::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

Outcome describe(const std::string& h5m, const std::string& options = "") {
  const TemporaryFolder folder;
  folder.write("a.h5m", h5m);
  return run_program("model '" + (folder / "a.h5m").string() + "' " + options);
}

TEST(ModelCommand, ListsTheVolumesOfAClosedModel) {
  const Outcome outcome = describe(H5mFile(two_cubes_sharing_a_surface()).bytes());
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.errors, "");
  EXPECT_THAT(outcome.output, HasSubstr("2 volumes, 3 surfaces, 22 triangles"));
  EXPECT_THAT(outcome.output, ContainsRegex("7 +steel +12 +1000 +600 +closed"));
}

TEST(ModelCommand, NamesLeakyVolumesAndExitsWithOne) {
  Mesh mesh = two_cubes_sharing_a_surface();
  mesh.triangles.pop_back();
  --mesh.surfaces.back().triangle_count;
  const Outcome outcome = describe(H5mFile(mesh).bytes(), "--json -");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, HasSubstr("volume 3 (water) leaks"));
  EXPECT_THAT(outcome.errors, Not(HasSubstr("volume 7")));

  const auto json = outcome.json();
  EXPECT_EQ(json.at("hash"), Model(mesh).hash());
  EXPECT_EQ(json.at("leaky_volumes").dump(), "[3]");
  EXPECT_EQ(json.at("volumes").at(0).dump(),
            R"({"id":3,"material":"water","triangles":11,"volume":null,"area":550.0,)"
            R"("open_edges":3})");
  EXPECT_NEAR(json.at("volumes").at(1).at("volume").get<double>(), 1000, 1e-9);
}

TEST(ModelCommand, SaysOneLineAboutADamagedFile) {
  const Outcome outcome = describe(H5mFile(cube(5)).bytes().substr(0, 3000));
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.output, "");
  EXPECT_THAT(outcome.errors, HasSubstr("truncated"));
  EXPECT_THAT(outcome.errors, Not(HasSubstr("\n")));
}

}  // namespace
}  // namespace peakline::test

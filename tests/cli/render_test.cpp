#include <fmt/format.h>
#include <stb_image.h>

#include <span>

#include "support/files.hpp"
#include "support/meshes.hpp"
#include "support/model_files.hpp"
#include "support/program.hpp"
#include "support/queries.hpp"
#include "support/shared_data.hpp"

namespace peakline::test {
namespace {

using testing::HasSubstr;
using Pixel = std::array<int, 3>;

struct Image {
  int width = 0;
  int height = 0;
  std::vector<Pixel> pixels;

  /// At shares of the width and the height.
  [[nodiscard]] Pixel at(double across, double down) const {
    const int index = static_cast<int>(down * height) * width + static_cast<int>(across * width);
    return pixels.at(static_cast<std::size_t>(index));
  }

  [[nodiscard]] auto count(bool (*is_wanted)(const Pixel&)) const {
    return std::ranges::count_if(pixels, is_wanted);
  }
};

bool is_background(const Pixel& pixel) { return pixel == Pixel{0x14, 0x18, 0x1F}; }
bool is_orange(const Pixel& p) { return p[0] > p[1] + 15 && p[1] > p[2] + 30; }
bool is_purple(const Pixel& p) { return p[0] > p[1] + 20 && p[2] > p[1] + 10; }
bool is_yellow(const Pixel& p) { return p[0] > 200 && p[1] > 200 && p[2] < 150; }
bool is_green(const Pixel& p) { return p[1] > p[0] + 40 && p[1] > p[2] + 15; }
bool is_blue(const Pixel& p) { return p[2] > p[1] + 20 && p[1] > p[0] + 40; }

Image rendered(const std::filesystem::path& model, const std::string& options) {
  const TemporaryFolder folder;
  const std::string path = folder / "picture.png";
  const Outcome outcome =
      run_program(fmt::format("render '{}' -o '{}' {}", model.string(), path, options));
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  Image image;
  stbi_uc* bytes = stbi_load(path.c_str(), &image.width, &image.height, nullptr, 3);
  for (int i = 0; i < 3 * image.width * image.height; i += 3) {
    image.pixels.push_back({bytes[i], bytes[i + 1], bytes[i + 2]});
  }
  stbi_image_free(bytes);
  return image;
}

Image rendered(const Mesh& mesh, const std::string& options) {
  const TemporaryFolder folder;
  folder.write("model.obj", to_obj(mesh));
  return rendered(folder / "model.obj", options);
}

class RenderOn : public OnScene {};
INSTANTIATE_TEST_SUITE_P(On, RenderOn, every_back_end(), back_end_name);

TEST_P(RenderOn, DrawsThePictureThatTheCpuDoes) {
  const std::string options = "--size 48x32 --origin 9,9,0 --rays 10 -d ";
  const Image image = rendered(sphere(5, 2), options + GetParam());
  EXPECT_EQ(image.width, 48);
  EXPECT_EQ(image.height, 32);
  EXPECT_GT(image.count(is_orange), 200);
  EXPECT_TRUE(image.pixels == rendered(sphere(5, 2), options + "cpu").pixels);
}

TEST(Render, FitsAModelOfAnySizeIntoThePicture) {
  for (const double half_width : {1e-6, 1e6}) {
    const Image image = rendered(separate_cubes({{1, {9e5, 0, 0}, half_width}}), "--size 40x40");
    EXPECT_TRUE(is_orange(image.at(0.4, 0.6)));
    EXPECT_TRUE(is_background(image.at(0, 0.5)));
    EXPECT_TRUE(is_background(image.at(0.5, 0.99)));
  }
}

TEST(Render, CutsAwayThePartThatFacesTheViewer) {
  // From above, +x is down and +y is to the right.
  const auto quarters = [](const std::string& cut) {
    const Image image = rendered(cube(5), "--size 40x40 --view 0,89 --cut " + cut);
    return std::array{is_orange(image.at(0.25, 0.25)), is_orange(image.at(0.75, 0.25)),
                      is_orange(image.at(0.25, 0.75)), is_orange(image.at(0.75, 0.75))};
  };
  EXPECT_THAT(quarters("none"), testing::Each(true));
  EXPECT_THAT(quarters("quarter"), testing::ElementsAre(true, true, true, false));
  EXPECT_THAT(quarters("half"), testing::ElementsAre(true, true, false, false));
  const Image side = rendered(cube(5), "--size 40x40 --view 0,0 --cut top");
  EXPECT_TRUE(is_background(side.at(0.5, 0.25)));
  EXPECT_TRUE(is_orange(side.at(0.5, 0.75)));
}

TEST(Render, ShowsRaysInsideAHighlightButNotInsideASolid) {
  const std::string options = "--size 64x64 --cut none --origin 0,0,0 ";
  const Image glass = rendered(sphere(5, 2), options + "--highlight 1 --rays 0");
  EXPECT_GT(glass.count(is_purple), 2000);
  EXPECT_EQ(glass.count(is_yellow), 0);
  EXPECT_GT(rendered(sphere(5, 2), options + "--highlight 1").count(is_yellow), 100);
  EXPECT_GT(rendered(sphere(5, 2), "--size 64x64 --highlight 1").count(is_yellow), 100);
  EXPECT_TRUE(is_orange(rendered(sphere(5, 2), options + "--rays 2").at(0.5, 0.5)));
}

TEST(Render, ColoursByMaterialHighlightsTheLargestVolumeAndHidesTheGraveyard) {
  Mesh mesh = separate_cubes(
      {{1, {0, -9, 0}, 2}, {2, {0, -4, 0}, 2}, {3, {0, 1, 0}, 2}, {4, {0, 7, 0}, 4}, {5, {}, 90}});
  mesh.volumes = {{1, "steel"}, {2, "water"}, {3, "steel"}, {4, "plasma"}, {5, "Graveyard"}};
  const TemporaryFolder folder;
  folder.write("model.h5m", H5mFile(mesh).bytes());
  // At this size a unit of length is four pixels.
  const std::string options = "--size 96x40 --view 0,0 --cut none --rays 0";
  const auto at = [](const Image& image, double y) { return image.at(0.5 + y / 24, 0.5); };
  const Image image = rendered(folder / "model.h5m", options);
  EXPECT_TRUE(is_orange(at(image, -9)));
  EXPECT_TRUE(is_green(at(image, -4)));
  EXPECT_EQ(at(image, 0), at(image, -9));
  EXPECT_TRUE(is_purple(at(image, 7)));
  EXPECT_TRUE(is_background(at(image, -6.5)));
  EXPECT_TRUE(is_blue(at(rendered(folder / "model.h5m", options + " --highlight none"), 7)));
}

TEST(Render, NamesTheColoursBesideAPictureThatHasRoom) {
  Image image = rendered(cube(5), "--size 240x64");
  const auto is_lettering = [](const Pixel& pixel) { return pixel == Pixel{0xDD, 0xE2, 0xEA}; };
  EXPECT_GT(image.count(is_lettering), 40);
  image = rendered(cube(5), "--size 64x64");
  EXPECT_EQ(image.count(is_lettering), 0);
}

TEST(Render, ShowsTheTokamaksMaterialsChamberAndRaysByDefault) {
  const auto path = shared_model("tokamak.h5m");
  if (!path) {
    GTEST_SKIP() << no_shared_data;
  }
  const Image image = rendered(*path, "--size 120x90");
  for (const auto is_colour : {is_orange, is_blue, is_purple, is_yellow}) {
    EXPECT_GT(image.count(is_colour), 20);
  }
}

TEST(Render, RefusesABadOptionAndKeepsTheOldPicture) {
  const TemporaryFolder folder;
  folder.write("model.obj", to_obj(cube(5)));
  folder.write("old.png", "old");
  for (const auto& [options, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "--output"},
           {"-o picture.jpg", "must end in .png"},
           {"-o old.png --size 100", "--size: '100' is not"},
           {"-o old.png --size 99999x100", "from 16 to 4096"},
           {"-o old.png --view nan,0", "--view"},
           {"-o old.png --cut third", "quarter, half, top or none"},
           {"-o old.png --origin 1,2", "--origin"},
           {"-o old.png --rays -1", "--rays"},
           {"-o old.png --highlight 2", "no volume 2"}}) {
    const Outcome outcome =
        run_program("render model.obj " + options, "cd '" + (folder / "").string() + "' &&");
    EXPECT_EQ(outcome.status, 2) << options;
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
    EXPECT_EQ(detail::read_trimmed(folder / "old.png"), "old");
  }
}

}  // namespace
}  // namespace peakline::test

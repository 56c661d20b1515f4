#include <gmock/gmock.h>

#include <peakline/error.hpp>
#include <random>

#include "support/meshes.hpp"
#include "support/model_files.hpp"
#include "support/program.hpp"

namespace peakline::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

using Files = std::vector<std::pair<std::string, std::string>>;

Files text_files(const Mesh& mesh) {
  return {{"a.stl", to_text_stl(mesh)}, {"a.obj", to_obj(mesh)}, {"a.ply", to_text_ply(mesh)}};
}

Files all_files(const Mesh& mesh) {
  Files files = text_files(mesh);
  files.insert(files.end(), {{"binary.STL", to_binary_stl(mesh)},
                             {"solid.stl", to_binary_stl(mesh, "solid part\nfacet")},
                             {"little.ply", to_binary_ply(mesh, std::endian::little)},
                             {"big.ply", to_binary_ply(mesh, std::endian::big)},
                             {"a.h5m", H5mFile(mesh).bytes()}});
  return files;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos;
       at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string as_utf16(const std::string& text) {
  std::string wide = "\xFF\xFE";
  for (const char c : text) {
    wide += {c, '\0'};
  }
  return wide;
}

TEST(Readers, GiveTheSameModelFromEveryFormatWithOrWithoutAnExtension) {
  const std::string hash = Model(cube(5)).hash();
  for (const auto& [name, content] : all_files(cube(5))) {
    const Model model = load_model(name, content);
    EXPECT_EQ(model.hash(), hash) << name;
    EXPECT_EQ(model.mesh().vertices.size(), 8) << name;
    EXPECT_EQ(load_model("nameless", content).hash(), hash) << name;
  }
}

TEST(Readers, TurnInwardTrianglesOutward) {
  Mesh inward = cube(5);
  for (Triangle& triangle : inward.triangles) {
    std::swap(triangle[1], triangle[2]);
  }
  for (const auto& [name, content] : all_files(inward)) {
    EXPECT_EQ(load_model(name, content).measure(1).volume, 1000) << name;
  }
}

TEST(Readers, TakeTextAsOtherSystemsWriteIt) {
  const std::string hash = Model(cube(5)).hash();
  for (const auto& [name, text] : text_files(cube(5))) {
    for (const std::string& variant :
         {replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"), replaced(text, "\n", " \n\n"),
          replaced(text, " ", " \t"), replaced(text, " 5 5 5", " +5 5. 0.5E+001"),
          "\xEF\xBB\xBF" + text, as_utf16(text), text.substr(0, text.size() - 1),
          replaced(text, "vertex", "VERTEX")}) {
      EXPECT_EQ(load_model(name, variant).hash(), hash) << variant;
    }
  }
}

TEST(Readers, JoinTheSolidsOfAnStl) {
  const std::string text = replaced(to_text_stl(cube(5)), "endfacet", "endfacet\nendsolid\nsolid");
  EXPECT_EQ(load_model("a.stl", text).hash(), Model(cube(5)).hash());
}

TEST(Readers, TakeObjQuadsNegativeIndicesAndAttributes) {
  const Model model = load_model("a.obj", R"(# a pyramid
mtllib a.mtl
f 1 2 5
v 0 0 0 1
v 3 0 0 0.5 0.5 0.5
v 3 3 0
v 0 3 0
vn 0 0 -1
f -1//1 -2//1 -3//1 -4//1 # the base
v 0 0 4
g sides
f 2/1 3/1 -1/1
f 3/1/1 4/1/1 \
  5/1/1
f 4 1 5)");
  EXPECT_DOUBLE_EQ(model.measure(1).volume, 12);
  EXPECT_EQ(model.measure(1).triangles, 6);
  EXPECT_EQ(model.measure(1).open_edges, 0);
}

TEST(Readers, KeepTheTrianglesOfAConcaveFaceInsideIt) {
  std::vector<std::string> corners{" 1", " 2", " 3", " 4", " 5", " 6", " 7", " 8"};
  for (std::size_t start = 0; start < corners.size(); ++start) {
    std::string letter_u =
        "v 0 0 0\nv 3 0 0\nv 3 3 0\nv 2 3 0\nv 2 1 0\nv 1 1 0\nv 1 3 0\nv 0 3 0\nf";
    for (const std::string& corner : corners) {
      letter_u += corner;
    }
    EXPECT_DOUBLE_EQ(load_model("a.obj", letter_u).measure(1).area, 7) << start;
    std::ranges::rotate(corners, corners.begin() + 1);
  }
}

TEST(Readers, NameTheCauseAndThePlaceOfDamage) {
  const std::string stl = to_text_stl(cube(5));
  const std::string binary = to_binary_stl(cube(5), "solid");
  const std::string obj = to_obj(cube(5));
  const std::string ply = to_text_ply(cube(5));
  const std::string big = to_binary_ply(cube(5), std::endian::big);
  const std::vector<std::array<std::string, 3>> cases{
      {"a.stl", "", "a.stl: the file is empty"},
      {"a.stl", "solid\nendsolid\n", "holds no triangles"},
      {"a.stl", stl.substr(0, stl.find("endsolid")), "line 85: the file is truncated"},
      {"a.stl", replaced(stl, "-5", "-5,0"), "line 4: expected a number, found '-5,0'; write"},
      {"a.stl", replaced(stl, "-5", "nan"), "line 4: the coordinates (nan, nan, nan)"},
      {"a.stl", replaced(stl, "endloop", "vertex 0 0 0"), "line 7: expected 'endloop'"},
      {"a.stl", binary.substr(0, 400), "truncated, or not an STL: byte 80 declares 12 triangles"},
      {"a.stl", binary + std::string(50, '\0'), "its 734 bytes hold 13"},
      {"a.stl", std::string(binary).replace(80, 4, 4, '\xFF'), "declares 4294967295 triangles"},
      {"a.stl", std::string(binary).replace(96, 4, 4, '\xFF'), "byte 96: the coordinates"},
      {"a.obj", obj + "f 1 2 9", "line 21: vertex 9 is out of range"},
      {"a.obj", obj + "f 1 2 4294967297", "line 21: vertex 4294967297 is out of range"},
      {"a.obj", obj + "f 1 2 -9", "line 21: vertex -9 is out of range"},
      {"a.obj", obj + "f 0 1 2", "they count from 1"},
      {"a.obj", obj + "f 1 2", "line 21: a face needs 3 corners"},
      {"a.obj", obj + "v 1 2", "line 21: expected a number, found nothing"},
      {"a.obj", "w 1 2 3\n" + obj, "line 1: 'w' is not an OBJ statement"},
      {"a.ply", ply.substr(0, 60), "line 4: expected a whole number"},
      {"a.ply", replaced(ply, "3 0 4 6", "3 0 4 8"), "line 21: the vertex index 8 is out of range"},
      {"a.ply", replaced(ply, "face 12", "face 2000000000"), "ends at 'face' 13 of 2000000000"},
      {"a.ply", replaced(ply, "face 12", "face 11"), "line 32: the file goes on"},
      {"a.ply", replaced(ply, "float z", "float w"), "no property 'z'"},
      {"a.ply", replaced(ply, "element face", "element edge"), "no 'face' element"},
      {"a.ply", big.substr(0, big.size() - 1), "truncated: it ends at 'face' 12 of 12"},
      {"a.h5m", stl, "the name ends in .h5m, but the content is STL"},
      {"a.h5m", "version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"},
      {"a.h5m", "some words", "the content is not HDF5"},
      {"a.obj", ply, "the content is PLY, not OBJ"},
      {"a.txt", "some words", "models are .h5m, .stl, .obj or .ply files"}};
  for (const auto& [name, content, message] : cases) {
    EXPECT_THAT(refusal(name, content), HasSubstr(message));
  }
}

TEST(Readers, SayWhyAPathCannotBeRead) {
  const TemporaryFolder folder;
  EXPECT_THAT([&] { return Model::load(folder / "absent.h5m"); },
              ThrowsMessage<InvalidArgument>(HasSubstr("absent.h5m: No such file")));
  EXPECT_THAT([&] { return Model::load(folder / "."); },
              ThrowsMessage<InvalidArgument>(HasSubstr("directory")));
}

TEST(Readers, LoadOrRefuseEveryMutatedFile) {
  Files files = all_files(cube(5));
  files.back().second = H5mFile(two_cubes_sharing_a_surface()).bytes();
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same files every time
  for (const auto& [name, original] : files) {
    int refused = 0;
    for (int trial = 0; trial < 40; ++trial) {
      std::string content = original;
      for (std::size_t edits = 1 + content.size() / 2000; edits > 0; --edits) {
        content[random() % content.size()] = static_cast<char>(random());
      }
      content.resize(trial % 8 == 0 ? random() % content.size() : content.size());
      // Any other exception, or a crash, fails the test.
      refused += refusal(name, content).empty() ? 0 : 1;
    }
    EXPECT_GT(refused, 0) << name;
  }
}

}  // namespace
}  // namespace peakline::test

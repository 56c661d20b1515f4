#include <gmock/gmock.h>

#include <functional>
#include <peakline/error.hpp>
#include <peakline/model.hpp>

#include "support/meshes.hpp"

namespace peakline::test {
namespace {

using testing::DoubleNear;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

auto is_closed(double volume, double area, std::size_t triangles) {
  return FieldsAre(DoubleNear(volume, 1e-9), DoubleNear(area, 1e-9), triangles, 0);
}

Mesh scaled_and_moved(Mesh mesh, double scale, double offset) {
  for (auto& [x, y, z] : mesh.vertices) {
    x = x * scale + offset;
    y = y * scale + offset;
    z = z * scale + offset;
  }
  return mesh;
}

/// Gives the first triangle its own copy of a vertex, moved by `shift`.
Mesh cracked(Mesh mesh, const std::function<double(double)>& shift) {
  const auto [x, y, z] = mesh.vertices[mesh.triangles[0][0]];
  mesh.triangles[0][0] = static_cast<std::uint32_t>(mesh.vertices.size());
  mesh.vertices.push_back({shift(x), shift(y), shift(z)});
  return mesh;
}

void turn(Triangle& triangle) { std::swap(triangle[1], triangle[2]); }

TEST(Model, MeasuresEachVolumeAndTheComplement) {
  const Model model(two_cubes_sharing_a_surface());
  EXPECT_THAT(model.measure(7), is_closed(1000, 600, 12));
  EXPECT_THAT(model.measure(3), is_closed(1000, 600, 12));
  EXPECT_THAT(model.measure(complement), is_closed(-2000, 1000, 20));
}

TEST(Model, MeasuresAsWellFarFromTheOrigin) {
  const Model model(scaled_and_moved(two_cubes_sharing_a_surface(), 1, 1e9 + 0.25));
  EXPECT_THAT(model.measure(3), is_closed(1000, 600, 12));
}

TEST(Model, KnowsItsIdsMaterialsAndNeighbours) {
  Mesh mesh = two_cubes_sharing_a_surface();
  mesh.complement_material = "air";
  const Model model(mesh);
  EXPECT_EQ(model.mesh().triangles, mesh.triangles);
  EXPECT_EQ(model.mesh().volumes.front().id, 3);
  EXPECT_EQ(model.mesh().surfaces.front().id, 10);
  EXPECT_TRUE(model.has_volume(complement));
  EXPECT_FALSE(model.has_volume(5));
  EXPECT_EQ(model.material(7), "steel");
  EXPECT_EQ(model.material(complement), "air");
  EXPECT_EQ(model.next_volume(7, 20), 3);
  EXPECT_EQ(model.next_volume(3, 20), 7);
  EXPECT_EQ(model.next_volume(complement, 35), 3);
}

TEST(Model, GivesNormalsThatPointOutOfTheVolumeAsked) {
  const Model model(two_cubes_sharing_a_surface());
  EXPECT_THAT(model.normal(7, 0), FieldsAre(1, 0, 0));
  EXPECT_THAT(model.normal(3, 0), FieldsAre(-1, 0, 0));
  EXPECT_THAT(model.normal(3, 12), FieldsAre(1, 0, 0));
}

TEST(Model, KeepsTrianglesThatHaveNoArea) {
  Mesh mesh = cube(5);
  mesh.triangles.push_back({0, 0, 1});
  const Model model(mesh);
  EXPECT_THAT(model.measure(1), is_closed(1000, 600, 13));
  EXPECT_THAT(model.normal(1, 12), FieldsAre(0, 0, 0));
}

TEST(Model, RefusesQuestionsAboutWhatItLacks) {
  const Model model(two_cubes_sharing_a_surface());
  const auto says = [](const char* text) {
    return ThrowsMessage<InvalidArgument>(HasSubstr(text));
  };
  EXPECT_THAT([&] { return model.measure(5); }, says("no volume 5"));
  EXPECT_THAT([&] { return model.material(-1); }, says("no volume -1"));
  EXPECT_THAT([&] { return model.next_volume(7, 11); }, says("no surface 11"));
  EXPECT_THAT([&] { return model.next_volume(7, 35); }, says("does not bound volume 7"));
  EXPECT_THAT([&] { return model.normal(7, 22); }, says("no triangle 22"));
  EXPECT_THAT([&] { return model.normal(7, 12); }, says("does not bound volume 7"));
}

TEST(Model, NamesTheFaultInAMesh) {
  const std::vector<std::pair<void (*)(Mesh&), const char*>> faults{
      {[](Mesh& mesh) { mesh.vertices[4].y = NAN; }, "vertex 4: the coordinates (-5, nan, 5)"},
      {[](Mesh& mesh) { mesh.vertices[4].x = 1e200; }, "vertex 4"},
      {[](Mesh& mesh) { mesh.triangles[2][1] = 12; }, "triangle 2 uses vertex 12"},
      {[](Mesh& mesh) { mesh.volumes[0].id = 0; }, "a volume has the id 0"},
      {[](Mesh& mesh) { mesh.surfaces[0].id = 10; }, "two surfaces have the id 10"},
      {[](Mesh& mesh) { mesh.surfaces[0].reverse_volume = 4; }, "surface 20 bounds volume 4"},
      {[](Mesh& mesh) { mesh.surfaces[2].triangle_count = SIZE_MAX; }, "there are 22 in all"},
      {[](Mesh& mesh) { mesh.surfaces[0].triangle_count = 3; }, "triangle 2 is in both"},
      {[](Mesh& mesh) { mesh.surfaces[0].triangle_count = 1; }, "triangle 1 is in no surface"}};
  for (const auto& [damage, message] : faults) {
    Mesh mesh = two_cubes_sharing_a_surface();
    damage(mesh);
    EXPECT_THAT([&] { return Model(mesh); }, ThrowsMessage<InvalidArgument>(HasSubstr(message)));
  }
}

TEST(Model, TurnsBareTrianglesOutward) {
  for (const unsigned turned : {0b1U, 0b110010U, 0b111111111110U, 0b111111111111U}) {
    Mesh mesh = cube(5);
    for (unsigned index = 0; index < 12; ++index) {
      if ((turned >> index & 1U) != 0) {
        turn(mesh.triangles[index]);
      }
    }
    EXPECT_EQ(Model(mesh).mesh().triangles, cube(5).triangles) << turned;
  }
}

TEST(Model, KeepsACavityInBareTriangles) {
  Mesh mesh = cube(5);
  const Mesh cavity = cube(1);
  mesh.vertices.insert(mesh.vertices.end(), cavity.vertices.begin(), cavity.vertices.end());
  for (const auto& [a, b, c] : cavity.triangles) {
    mesh.triangles.push_back({a + 8, c + 8, b + 8});
  }
  EXPECT_THAT(Model(mesh).measure(1), is_closed(992, 624, 24));
  std::ranges::for_each(mesh.triangles, turn);
  EXPECT_THAT(Model(mesh).measure(1), is_closed(992, 624, 24));
}

TEST(Model, WeldsRoundingErrorButNotRealGapsAtAnyScaleOrPlace) {
  for (const auto& [scale, offset] : {std::pair{1.0, 0.0}, {1e-6, 0}, {1e9, 0}, {1, 1e6}}) {
    const Mesh mesh = scaled_and_moved(two_cubes_sharing_a_surface(), scale, offset);
    const Model welded(cracked(mesh, [](double x) { return x * (1 + 5e-16); }));
    EXPECT_EQ(welded.mesh().triangles, mesh.triangles) << scale << ' ' << offset;
    EXPECT_EQ(welded.measure(7).open_edges, 0);

    const double gap = 1e-7 * scale;
    const Model open(cracked(mesh, [&](double x) { return x + gap; }));
    EXPECT_EQ(open.measure(7).open_edges, 4) << scale << ' ' << offset;
    EXPECT_EQ(open.measure(3).open_edges, 4);
    EXPECT_EQ(open.measure(complement).open_edges, 0);
  }
}

TEST(Model, WeldsTrianglesThatShareNoVertex) {
  const Mesh whole = sphere(3, 3);
  Mesh loose;
  for (const Triangle& triangle : whole.triangles) {
    const auto first = static_cast<std::uint32_t>(loose.vertices.size());
    loose.triangles.push_back({first, first + 1, first + 2});
    for (const std::uint32_t vertex : triangle) {
      const double error = 1e-12 * std::sin(static_cast<double>(loose.vertices.size()));
      const auto [x, y, z] = whole.vertices[vertex];
      loose.vertices.push_back({x + error, y - error, z + error});
    }
  }
  const Measure expected = Model(whole).measure(1);
  EXPECT_THAT(Model(loose).measure(1), is_closed(expected.volume, expected.area, 512));
}

TEST(Model, HashesGeometryAndIdsAlone) {
  const Mesh mesh = two_cubes_sharing_a_surface();
  const auto hash_after = [&](void (*change)(Mesh&)) {
    Mesh changed = mesh;
    change(changed);
    return Model(changed).hash();
  };
  const std::string hash = Model(mesh).hash();
  EXPECT_THAT(hash, testing::MatchesRegex("[0-9a-f]{16}"));
  EXPECT_EQ(hash, hash_after([](Mesh& m) { m.volumes[0].material = "lead"; }));
  EXPECT_EQ(hash, hash_after([](Mesh& m) { std::ranges::reverse(m.surfaces); }));
  EXPECT_NE(hash, hash_after([](Mesh& m) { m.vertices[0].x += 1e-15; }));
  EXPECT_NE(hash, hash_after([](Mesh& m) { m.surfaces[2].id = 36; }));
}

}  // namespace
}  // namespace peakline::test

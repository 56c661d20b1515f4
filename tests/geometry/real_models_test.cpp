#include <gmock/gmock.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <peakline/error.hpp>
#include <peakline/model.hpp>

#include "support/shared_data.hpp"

namespace peakline::test {
namespace {

using nlohmann::json;

// The facts count open edges before welding, so which volumes have real holes is known apart.
bool has_holes(const std::string& name, std::int32_t volume) {
  return name == "openmc_broken_model.h5m" && (volume == 2 || volume == 3);
}

void expect_measure(const Measure& measure, const json& facts, bool leaks) {
  const double volume = facts.at("signed_volume");
  const double area = facts.at("area");
  EXPECT_EQ(measure.triangles, facts.at("triangles").get<std::size_t>());
  EXPECT_NEAR(measure.area, area, 1e-10 * area);
  EXPECT_EQ(measure.open_edges > 0, leaks);
  if (!leaks) {
    EXPECT_NEAR(measure.volume, volume, 1e-10 * volume);
  }
}

void expect_volumes(const Model& model, const std::string& name, const json& facts) {
  EXPECT_EQ(model.mesh().surfaces.size(), facts.at("surfaces").get<std::size_t>());
  EXPECT_EQ(model.mesh().volumes.size(), facts.at("volumes").size());
  for (const json& volume : facts.at("volumes")) {
    const std::int32_t id = volume.at("id");
    SCOPED_TRACE(id);
    const json& material = volume.at("material");
    EXPECT_EQ(model.material(id), material.is_null() ? "" : material.get<std::string>());
    expect_measure(model.measure(id), volume, has_holes(name, id));
  }
}

void expect_facts(const std::filesystem::path& file, const json& facts) {
  if (!facts.contains("volumes")) {
    expect_measure(Model::load(file).measure(1), facts, false);
  } else if (!facts.at("elements").contains("Tri3")) {
    EXPECT_THAT([&] { return Model::load(file); },
                testing::ThrowsMessage<InvalidArgument>(testing::HasSubstr("12000 tetrahedra")));
  } else if (facts.at("volumes").empty()) {
    const Measure measure = Model::load(file).measure(1);
    EXPECT_EQ(measure.triangles, facts.at("elements").at("Tri3").get<std::size_t>());
    EXPECT_EQ(measure.open_edges, 0);
  } else {
    expect_volumes(Model::load(file), file.filename(), facts);
  }
}

TEST(RealModels, AgreeWithTheirFactsOrGetTheirMessage) {
  const auto facts_file = shared_model("facts.json");
  if (!facts_file) {
    GTEST_SKIP() << no_shared_data;
  }
  const json models = json::parse(std::ifstream(*facts_file));
  ASSERT_FALSE(models.empty());
  for (const auto& [name, facts] : models.items()) {
    SCOPED_TRACE(name);
    expect_facts(facts_file->parent_path() / name, facts);
  }
}

}  // namespace
}  // namespace peakline::test

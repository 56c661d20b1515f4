#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "results/formats/csv.hpp"
#include "results/formats/json.hpp"
#include "support/records.hpp"

namespace peakline::test {
namespace {

using detail::Json;
using testing::HasSubstr;

TEST(Json, HasTheDocumentedShape) {
  const Json file = Json::parse(detail::write_json({sample_run()}));
  EXPECT_EQ(file["format"], "peakline");
  EXPECT_EQ(file["version"], 1);
  EXPECT_EQ(file["runs"][0]["devices"][0]["compute_units"], 132);
  const Json& result = file["runs"][0]["results"][0];
  EXPECT_EQ(result["axes"].dump(), R"({"type":"i32","elements":268435456})");
  EXPECT_EQ(result["role"], "own");
  EXPECT_EQ(result["status"], "ok");
  EXPECT_EQ(result["verified"], true);
  EXPECT_EQ(result["seconds"]["median"], 725e-6);
  EXPECT_EQ(result["rate"]["unit"], "items/s");
  EXPECT_EQ(result["limit"]["of"], "peak.copy");
}

TEST(Json, ReadsBackEveryFieldOfAResult) {
  detail::Result result = scan_result("cub", Role::peer, 1.0 / 3);
  result.counters = {{"whole", 1}, {"real", 1.0}, {"text", "x"}};
  result.flags = {"throttled"};
  result.remark = "a remark";
  result.reason = "a reason";
  result.repeats = {{.seconds = result.seconds.value_or(detail::Seconds{}), .rate = 2}};
  const std::string written = detail::to_line(result);
  const auto read = Json::parse(written).get<detail::Result>();
  EXPECT_EQ(detail::to_line(read), written);
  EXPECT_EQ(read.counters, result.counters);
}

TEST(Json, StaysValidWhenTextIsNotUtf8) {
  detail::Run run = sample_run();
  run.label = "caf\xE9";
  EXPECT_EQ(Json::parse(detail::write_json({run}))["runs"][0]["label"], "caf\uFFFD");
}

TEST(Csv, HasARowForEachResultWithAllItsDigits) {
  const std::string csv = detail::write_csv({sample_run()});
  EXPECT_EQ(std::ranges::count(csv, '\n'), 4);
  EXPECT_THAT(csv, testing::StartsWith("run,label,started,device,device_name,benchmark,axes,"));
  EXPECT_THAT(
      csv,
      HasSubstr(
          ",cuda:0,A GPU,scan,type=i32 elements=268435456,cub,1.0,peer,cold,ok,true,0.00087,"));
}

TEST(Csv, KeepsUsersTextAsText) {
  const auto cell_for = [](const char* label) {
    detail::Run run = sample_run();
    run.label = label;
    return detail::write_csv({run});
  };
  EXPECT_THAT(cell_for("=1+1"), HasSubstr("\n,'=1+1,"));
  EXPECT_THAT(cell_for(" @x"), HasSubstr("\n,' @x,"));
  EXPECT_THAT(cell_for("a,\"b\"\nc"), HasSubstr("\n,\"a,\"\"b\"\"\nc\","));
}

}  // namespace
}  // namespace peakline::test

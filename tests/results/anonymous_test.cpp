#include "results/anonymous.hpp"

#include <gmock/gmock.h>

#include "results/formats/json.hpp"
#include "support/records.hpp"

namespace peakline::test {
namespace {

TEST(Anonymous, DropsTheHostUuidsAndPathsAndKeepsTheRest) {
  detail::Run run = sample_run();
  run.label = "on alice-pc.";
  run.system = {{"host", "alice-pc"}, {"compiler_flags", "-O3 -I/home/alice/include -g"}};
  run.devices[0].facts = {{"uuid", "GPU-alice"}, {"compute_units", 132}};
  run.results[0].counters = {{"model_path", "/home/alice/a b.h5m"}, {"model_name", "a b.h5m"}};
  run.results[0].axes = {{"input", "/home/alice/keys.bin"}};
  run.results[0].remark = "3 GB/s / 2";
  run.results[0].unknown = R"([["/user", "alice", false]])";
  reject(run.results[1], detail::Status::failed, "/home/alice/a.so: no '/home/b alice/c'");
  detail::make_anonymous(run);

  EXPECT_THAT(detail::write_json({run}), testing::Not(testing::HasSubstr("alice")));
  EXPECT_EQ(run.label, "on node1.");
  EXPECT_EQ(detail::to_text(run.system), "compiler_flags=-O3 -IPATH -g");
  EXPECT_EQ(detail::to_text(run.devices[0].facts), "compute_units=132");
  EXPECT_EQ(detail::to_text(run.results[0].counters), "model_name=a b.h5m");
  EXPECT_EQ(detail::to_text(run.results[0].axes), "input=keys.bin");
  EXPECT_EQ(run.results[0].remark, "3 GB/s / 2");
  EXPECT_EQ(run.results[1].reason, "PATH: no 'PATH'");
}

TEST(Anonymous, NumbersAClustersHostsTheSameEverywhere) {
  detail::Run run = sample_run();
  run.system = {{"host", "node2"}};
  run.nodes = {{{"host", "node2"}}, {{"host", "GPU"}}};
  run.devices[0].id = run.results[0].device = "GPU/cuda:0";
  run.findings = {{.kind = "slow", .device = "GPU/cuda:0", .text = "GPUs of GPU", .advice = ""},
                  {.kind = "lost_rank", .device = "node2", .text = "", .advice = ""}};
  detail::make_anonymous(run);

  EXPECT_EQ(detail::to_text(run.nodes[0]) + ' ' + detail::to_text(run.nodes[1]),
            "host=node1 host=node2");
  EXPECT_EQ(run.devices[0].id, "node2/cuda:0");
  EXPECT_EQ(run.devices[0].name, "A GPU");
  EXPECT_EQ(run.results[0].device, "node2/cuda:0");
  EXPECT_EQ(run.findings[0].device + ' ' + run.findings[0].text, "node2/cuda:0 GPUs of node2");
  EXPECT_EQ(run.findings[1].device, "node1");
}

}  // namespace
}  // namespace peakline::test

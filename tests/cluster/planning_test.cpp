// Finding the launcher, sharing out devices, and keeping ranks in step, with no processes.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <random>
#include <set>

#include "cluster/coordinator.hpp"
#include "cluster/launcher.hpp"

namespace peakline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string launch_in(std::map<std::string, std::string> variables) {
  const auto launch = detail::find_launch([&](const char* name) { return variables[name]; });
  return launch ? fmt::format("{} of {} {}", launch->rank, launch->ranks, launch->job) : "none";
}

TEST(Launcher, IsFoundOnlyForSeveralRanksOfOneStep) {
  std::map<std::string, std::string> slurm{
      {"SLURM_JOB_ID", "12"}, {"SLURM_NTASKS", "8"}, {"SLURM_PROCID", "3"}};
  EXPECT_EQ(launch_in(slurm), "none");  // a batch script
  slurm["SLURM_STEP_ID"] = "4294967290";
  EXPECT_EQ(launch_in(slurm), "none");  // salloc's shell
  slurm["SLURM_STEP_ID"] = "1";
  EXPECT_EQ(launch_in(slurm), "3 of 8 slurm-12.1");
  slurm.insert({{"PMI_RANK", "9"}, {"PMI_SIZE", "16"}});
  EXPECT_THAT(launch_in(slurm), HasSubstr("9 of 16 mpi-"));
  slurm.insert({{"OMPI_COMM_WORLD_RANK", "0"}, {"OMPI_COMM_WORLD_SIZE", "1"}});
  EXPECT_EQ(launch_in(slurm), "none");
  EXPECT_EQ(launch_in({{"PMI_RANK", "4"}, {"PMI_SIZE", "4"}}), "none");
}

detail::DeviceRecord offered(const std::string& id, const std::string& uuid = "") {
  detail::DeviceRecord device;
  device.id = id;
  device.kind = uuid.empty() ? "cpu" : "gpu";
  device.facts = {{"uuid", uuid}};
  return device;
}

std::vector<std::string> ids_of(const std::vector<detail::Assignment>& assignments) {
  std::vector<std::string> ids;
  ids.reserve(assignments.size());
  for (const detail::Assignment& assignment : assignments) {
    ids.push_back(assignment.id);
  }
  return ids;
}

TEST(Assignment, KeepsAGpuWithOneRankAndSplitsTheCpus) {
  const detail::Offer all{
      .host = "a",
      .devices = {offered("cpu"), offered("cuda:0", "x"), offered("cuda:1", "y"),
                  offered("opencl:0", "y"), offered("opencl:1", "x")},
      .cpus = {0, 4, 1, 5, 2}};
  detail::Offer other = all;
  other.host = "b";
  const auto assigned = detail::assign_devices({all, other, all, {}});
  EXPECT_THAT(ids_of(assigned[0]), ElementsAre("a/cpu@0", "a/cuda:0", "a/opencl:1"));
  EXPECT_THAT(ids_of(assigned[2]), ElementsAre("a/cpu@2", "a/cuda:1", "a/opencl:0"));
  EXPECT_EQ(assigned[1].size(), 5U);
  EXPECT_THAT(assigned[3], IsEmpty());
  EXPECT_THAT(assigned[0][0].cpus, ElementsAre(0, 4));
  EXPECT_THAT(assigned[2][0].cpus, ElementsAre(1, 5));
  EXPECT_THAT(assigned[1][0].cpus, IsEmpty());
  EXPECT_EQ(assigned[0][2].round, assigned[1][3].round);

  const auto soaked = detail::for_soak(assigned[1], other.cpus);
  EXPECT_THAT(ids_of(soaked), ElementsAre("b/cpu", "b/cuda:0", "b/cuda:1"));
  EXPECT_THAT(soaked[0].cpus, ElementsAre(0, 4, 1));
  EXPECT_THAT(soaked[1].cpus, ElementsAre(5));
  EXPECT_THAT(soaked[2].cpus, ElementsAre(2));
}

TEST(Assignment, GivesEveryGpuToOneRankWhateverEachCanSee) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    std::vector<detail::Offer> offers(1 + random() % 8);
    std::set<std::string> seen;
    for (detail::Offer& offer : offers) {
      offer.host = std::to_string(random() % 2);
      for (int gpu = 0; gpu < 4; ++gpu) {
        if (const std::string uuid = fmt::format("{}-{}", offer.host, gpu); random() % 2 == 0) {
          offer.devices.push_back(offered(fmt::format("cuda:{}", offer.devices.size()), uuid));
          seen.insert(uuid);
        }
      }
    }
    std::multiset<std::string> taken;
    std::set<std::string> ids;
    for (const auto& of_rank : detail::assign_devices(offers)) {
      for (const detail::Assignment& assignment : of_rank) {
        taken.insert(detail::to_text(assignment.device.facts[0].second));
        ids.insert(assignment.id);
      }
    }
    EXPECT_THAT(taken, testing::ElementsAreArray(seen)) << seed;
    EXPECT_EQ(ids.size(), seen.size()) << seed;
  }
}

class ThreeRanks : public testing::Test {
 protected:
  ThreeRanks() {
    for (int rank = 0; rank < 3; ++rank) {
      EXPECT_EQ(decided(0), "");
      say(rank, R"("offer":[],"cpus":[])", 0);
    }
    EXPECT_EQ(coordinator.decide(0).size(), 3U);
  }

  void say(int rank, const std::string& fields, double now) {
    coordinator.hear(fmt::format(R"({{"rank":{},{}}})", rank, fields), now);
  }

  std::string decided(double now) {
    std::string lines;
    for (const detail::Order& order : coordinator.decide(now)) {
      lines += order.line;
    }
    return lines;
  }

  detail::Coordinator coordinator{3, 10};
};

TEST_F(ThreeRanks, OpenTheEarliestGateWhenAllWait) {
  say(0, R"("gate":[0,0,3])", 1);
  say(1, R"("gate":[1,0,0])", 1);
  EXPECT_EQ(decided(1), "");
  say(2, R"("gate":[0,0,3])", 2);
  EXPECT_THAT(decided(2), HasSubstr("[0,0,3]"));
  say(0, R"("end":"finished")", 3);
  EXPECT_EQ(decided(3), "");
  say(2, R"("end":"finished")", 3);
  EXPECT_THAT(decided(3), HasSubstr("[1,0,0]"));
  EXPECT_FALSE(coordinator.is_complete());
}

TEST_F(ThreeRanks, GoOnWithoutASilentOneAndTakeItBack) {
  say(0, R"("gate":[0,0,0])", 9);
  say(1, R"("gate":[0,0,0])", 9);
  EXPECT_EQ(decided(9), "");
  EXPECT_THAT(decided(11), HasSubstr("open"));
  EXPECT_THAT(coordinator.take_notices(), ElementsAre(HasSubstr("rank 2 is silent")));
  say(2, R"("gate":[0,0,0])", 12);
  say(0, R"("gate":[0,0,1])", 12);
  say(1, R"("gate":[0,0,1])", 12);
  EXPECT_EQ(decided(12), "");
}

TEST_F(ThreeRanks, AreNotLostWhileTheFirstIsSuspended) {
  EXPECT_EQ(decided(500), "");
  EXPECT_FALSE(coordinator.is_complete());
}

TEST_F(ThreeRanks, OutliveDamagedReports) {
  coordinator.hear("{\"rank\":", 1);
  say(3, R"("end":"finished")", 1);
  EXPECT_EQ(coordinator.take_notices().size(), 2U);
}

}  // namespace
}  // namespace peakline::test

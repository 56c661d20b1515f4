// What only the CPU back end has: instruction sets, and threads.

#include "lu/on_device.hpp"
#include "runtime/cpu/threads.hpp"
#include "support/values.hpp"

namespace peakline::test {
namespace {

using LuCpu = LuOnDevice;
INSTANTIATE_TEST_SUITE_P(On, LuCpu, testing::Values("cpu"), back_end_name);

TEST_P(LuCpu, FactorsAndSolvesWithEveryInstructionSet) {
  const std::vector<Matrices> shapes{{.n = 11, .batch = 19},
                                     {.n = 17, .batch = 2},
                                     {.n = 29, .leading = 30},
                                     {.n = 110},
                                     {.n = 333, .leading = 335}};
  for_each_instruction_set([&] {
    for_each_shape(shapes, [&]<class T>(T, Matrices shape) {
      LuTrial<T> trial(shape, 1);
      ASSERT_TRUE(trial.factors_well(stream()));
      ASSERT_TRUE(trial.solve(stream(), {.count = 19}));
      EXPECT_TRUE(trial.solved_well(shape.batch - 1));
    });
  });
}

TEST_P(LuCpu, GivesTheSameBitsHoweverTheWorkIsShared) {
  // All threads share a matrix that is alone, and one takes it whole when it is in a batch.
  LuTrial<float> alone({.n = 301});
  LuTrial<float> in_batch({.n = 301, .batch = 2});
  ASSERT_TRUE(alone.factor(stream()));
  ASSERT_TRUE(in_batch.factor(stream()));
  in_batch.factors.resize(alone.factors.size());
  EXPECT_TRUE(same_bits(alone.factors, in_batch.factors));

  // Inside a parallel region the team is one thread.
  LuTrial<float> nested({.n = 301});
  detail::run_team(2, [&](std::size_t thread, std::size_t /*threads*/) {
    EXPECT_TRUE(thread != 0 || nested.factor(stream()));
  });
  EXPECT_TRUE(same_bits(alone.factors, nested.factors));
}

}  // namespace
}  // namespace peakline::test

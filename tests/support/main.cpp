#include <gmock/gmock.h>

#include <cstdlib>
#include <optional>
#include <peakline/benchmark/case.hpp>
#include <string>

#include "tuning/hook.hpp"

int main(int argc, char** argv) {
  // Property tests draw the same inputs every time, unless RC_PARAMS asks for others.
  setenv("RC_PARAMS", "seed=1 max_success=30", 0);
  setenv("PEAKLINE_TUNING", "off", 1);  // never the user's own shapes

  // With PEAKLINE_TEST_SHAPES=SEED the kernels take shapes that `tune` could have chosen.
  std::optional<peakline::detail::PickHook> other_shapes;
  if (const char* seed = std::getenv("PEAKLINE_TEST_SHAPES")) {
    other_shapes.emplace([seed = std::string(seed)](peakline::detail::Pick& pick) {
      const std::size_t hash = std::hash<std::string>()(seed + std::string(pick.knob));
      std::size_t index = peakline::random_bits(hash) % pick.values.size();
      index = pick.values[index] == pick.built_in ? (index + 1) % pick.values.size() : index;
      pick.value = pick.values[index];
    });
  }
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}

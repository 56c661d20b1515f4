#include <gmock/gmock.h>

#include <cstdlib>

int main(int argc, char** argv) {
  // Property tests draw the same inputs every time, unless RC_PARAMS asks for others.
  setenv("RC_PARAMS", "seed=1 max_success=30", 0);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}

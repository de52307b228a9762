#include <cstdlib>

#include "support/support.hpp"

int main(int argc, char** argv) {
  // Property tests draw the same cases in every run, unless RC_PARAMS asks for others.
  setenv("RC_PARAMS", "seed=1 max_success=12", 0);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}

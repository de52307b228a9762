#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>

#include "harness/bench.hpp"

namespace bench {
namespace {

struct start_up {
  double driver_seconds = 0;
  double own_seconds = 0;
};

start_up in_new_process() {
  // NOLINTNEXTLINE(bugprone-command-processor): the command is fixed when this is built.
  const int status = std::system("'" FIRST_RESULT "' > '" FIRST_RESULT ".txt'");
  start_up times;
  std::ifstream(FIRST_RESULT ".txt") >> times.driver_seconds >> times.own_seconds;
  require(status == 0 && times.own_seconds > 0, "the first result");
  return times;
}

const suite first_result("E1", [] {
  in_new_process();  // Warms the cache.
  std::array<start_up, 3> runs;
  std::ranges::generate(runs, in_new_process);
  std::ranges::sort(runs, {}, &start_up::own_seconds);
  report({.work = "first fused result in a new process, warm cache",
          .seconds = runs[1].own_seconds,
          .note = fmt::format("after the driver's {:.0f} ms", runs[1].driver_seconds * 1e3)});
});

}  // namespace
}  // namespace bench

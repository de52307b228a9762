#pragma once

#include <chrono>
#include <utility>

namespace claret::cli {

class stopwatch {
 public:
  /// The seconds since it was made, or since the last lap.
  double lap() {
    const auto earlier = std::exchange(mark_, std::chrono::steady_clock::now());
    return std::chrono::duration<double>(mark_ - earlier).count();
  }

 private:
  std::chrono::steady_clock::time_point mark_ = std::chrono::steady_clock::now();
};

}  // namespace claret::cli

#include <chrono>
#include <claret/claret.hpp>
#include <cmath>
#include <iostream>

namespace cr = claret;

// Prints the seconds that the driver takes to start and make a context, and those from then on
// until a fused result is back on the host.
int main() try {
  using clock = std::chrono::steady_clock;
  const std::vector values(4096, 2.0F);
  const clock::time_point start = clock::now();
  cr::default_device();
  const clock::time_point opened = clock::now();
  const cr::array x = cr::from_host(values);
  const std::vector result = (x * cr::sigmoid(x)).to_host<float>();
  const clock::time_point end = clock::now();
  std::cout << std::chrono::duration<double>(opened - start).count() << ' '
            << std::chrono::duration<double>(end - opened).count() << '\n';
  return std::abs(result.back() - (2 / (1 + std::exp(-2.0)))) < 1e-5 ? 0 : 1;
} catch (const std::exception& problem) {
  std::cerr << problem.what() << '\n';
  return 1;
}

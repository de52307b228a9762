// Finds the solar cycle in yearly sunspot numbers: sunspots [FILE.npy]
#include <claret/claret.hpp>
#include <claret/fft.hpp>
#include <claret/npy.hpp>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <iostream>

namespace cr = claret;

int main(int argc, char** argv) try {
  const char* const data = std::getenv("CLARET_TEST_DATA");
  std::filesystem::path file = data != nullptr ? data : "../../shared/data";
  file = argc > 1 ? argv[1] : file / "tables/sunspots.npy";
  if (argc == 1 && !std::filesystem::exists(file)) {
    std::cout << "skipped: there is no " << file << '\n';
    return 77;
  }

  const cr::array counts = cr::read_npy(file);
  const cr::array amplitudes = cr::abs(cr::rfft(counts - cr::mean(counts)));
  const auto peak = cr::argmax(amplitudes).item<int>();
  const double years = 1 / cr::rfftfreq(counts.size())(peak).item<double>();

  std::cout << "The spectrum of " << counts.size() << " years peaks at bin " << peak
            << ", a cycle of " << years << " years.\n";
  return std::abs(years - 11) < 0.5 ? 0 : 1;
} catch (const std::exception& problem) {
  std::cerr << problem.what() << '\n';
  return 1;
}

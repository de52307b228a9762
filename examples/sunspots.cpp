// Finds the solar cycle in yearly sunspot numbers: sunspots [FILE.npy]
#include <claret/claret.hpp>
#include <cmath>
#include <iostream>

#include "data_file.hpp"

namespace cr = claret;

int main(int argc, char** argv) try {
  const cr::array counts = cr::read_npy(data_file(argc, argv, "tables/sunspots.npy"));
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

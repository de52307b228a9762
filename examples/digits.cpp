// Least squares and principal components on 8 x 8 images of digits: digits [FILE.npy]
#include <claret/claret.hpp>
#include <cmath>
#include <iostream>

#include "data_file.hpp"

namespace cr = claret;

int main(int argc, char** argv) try {
  const cr::array pixels = cr::read_npy(data_file(argc, argv, "tables/digits.npy"));
  const cr::array X = pixels - cr::mean(pixels, 0);
  const auto energy = [](const cr::expr& a) { return cr::vdot(a, a).item<double>(); };

  // Predicts the lower half of each image from the upper. Some pixels are always blank, so the
  // matrix has no full rank.
  const cr::array upper = X(cr::slice{}, cr::slice{0, 32});
  const cr::array lower = X(cr::slice{}, cr::slice{32});
  const cr::array misfit = lower - cr::matmul(upper, cr::lstsq(upper, lower));
  std::cout << "The upper half explains " << 1 - (energy(misfit) / energy(lower))
            << " of the lower half's variance.\n";

  const auto [U, S, Vh] = cr::svd(X);
  const cr::array components = Vh(cr::slice{0, 10});
  const cr::array scores = cr::matmul(X, cr::transpose(components));
  const double explained = energy(S(cr::slice{0, 10})) / energy(S);
  std::cout << "Ten principal components explain " << explained << " of the variance.\n";

  // The best misfit is orthogonal to the predictors, and a projection loses just the rest.
  const double overlap = energy(cr::matmul(cr::transpose(upper), misfit));
  const double lost = energy(X - cr::matmul(scores, components)) / energy(X);
  const bool is_best_fit = overlap < 1e-10 * energy(upper) * energy(misfit);
  return is_best_fit && std::abs(explained + lost - 1) < 1e-5 ? 0 : 1;
} catch (const std::exception& problem) {
  std::cerr << problem.what() << '\n';
  return 1;
}

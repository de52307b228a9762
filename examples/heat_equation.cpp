// Cools a square plate by implicit Euler steps, which all share one preconditioner.
#include <claret/claret.hpp>
#include <cmath>
#include <iostream>
#include <numbers>

namespace cr = claret;

int main() try {
  constexpr int n = 100;
  constexpr int steps = 20;
  constexpr double h = 1.0 / (n + 1);
  constexpr double dt = 1e-3;

  // (I - dt Laplacian) u_next = u
  const cr::sparse_matrix A =
      cr::sparse_matrix::from_diagonal(cr::ones({n * n})) + dt / (h * h) * cr::poisson({n, n});
  const cr::solver implicit_step(A, {.preconditioner = cr::preconditioner::ic0});

  const cr::array x = cr::linspace(h, 1 - h, n);
  const auto mode = [&](int k) -> cr::array {
    const cr::expr wave = cr::sin(k * std::numbers::pi * x);
    return cr::ravel(cr::outer(wave, wave));
  };
  cr::array u = mode(1) + mode(3);
  std::int64_t iterations = 0;
  for (int step = 0; step < steps; ++step) {
    const cr::solve_result next = implicit_step.solve(u, u);  // It starts from the last state.
    iterations += next.iterations;
    u = next.x;
  }

  // Each mode is an eigenvector of A, so its decay is known.
  const auto decay = [&](int k) {
    const double eigenvalue = 8 / (h * h) * std::pow(std::sin(k * std::numbers::pi * h / 2), 2);
    return std::pow(1 + (dt * eigenvalue), -steps);
  };
  const cr::array exact = decay(1) * mode(1) + decay(3) * mode(3);
  const auto error = (cr::norm(u - exact) / cr::norm(exact)).item<double>();
  std::cout << steps << " steps took " << iterations << " iterations; the error is " << error
            << ".\n";
  return error < steps * (u.dtype() == cr::dtype::f64 ? 1e-8 : 1e-5) ? 0 : 1;
} catch (const std::exception& problem) {
  std::cerr << problem.what() << '\n';
  return 1;
}

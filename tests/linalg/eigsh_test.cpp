#include "claret/eigsh.hpp"

#include <cmath>
#include <numbers>

#include "claret/matrix_market.hpp"
#include "host_matrix.hpp"

namespace {

using namespace support;
using cr::dtype;
using cr::spectrum_end;

cr::linear_operator scaling_by(const doubles& values) {
  const cr::array factors = upload(values, widest_float());
  return {{factors.size(), factors.size()}, [factors](const cr::expr& x) { return factors * x; }};
}

TEST(Eigsh, FindsBothEndsOfALaplacian) {
  constexpr int n = 100;
  const cr::sparse_matrix a = cr::poisson({n});
  const auto exact = [](int first) {
    doubles values;
    for (int j = first; j < first + 3; ++j)
      values.push_back(2 - (2 * std::cos(j * std::numbers::pi / (n + 1))));
    return values;
  };
  const double tolerance = 100 * epsilon(a.dtype());
  EXPECT_TRUE(all_close(cr::eigsh(a, 3).eigenvalues, exact(n - 2), tolerance));
  const cr::eigsh_result low = cr::eigsh(a, 3, {.which = spectrum_end::smallest});
  EXPECT_TRUE(all_close(low.eigenvalues, exact(1), tolerance));
  const host_matrix v(low.eigenvectors);
  EXPECT_TRUE(is_orthonormal(v, a.dtype()));
  EXPECT_TRUE(agree(host_matrix(a.to_dense()) * v, v * host_matrix::diagonal(exact(1)),
                    has_f64() ? 1e6 : 4, a.dtype()));

  EXPECT_TRUE(
      fails_with([&] { cr::eigsh(a, 3, {.iteration = {.max_products = 10}}); }, "only 0 of 3"));
  EXPECT_TRUE(fails_with([&] { cr::eigsh(a, 101); }, "k is 101"));
}

TEST(Eigsh, LeavesInvariantSubspaces) {
  doubles values(100, 1);
  values[7] = values[70] = -3;
  EXPECT_TRUE(all_close(cr::eigsh(scaling_by(values), 3).eigenvalues, doubles{-3, -3, 1}, 1e-5));
  EXPECT_TRUE(all_close(cr::eigsh(scaling_by(doubles(100)), 3).eigenvalues, doubles(3)));
}

TEST(Eigsh, MatchesTheDenseAnswerOnAPowerNetwork) {
  SKIP_WITHOUT_F64();
  DATA_OR_SKIP(path, "matrices/1138_bus.mtx");
  const cr::sparse_matrix a = cr::read_sparse(path);
  const doubles all = download(cr::eigvalsh(a.to_dense()));
  EXPECT_TRUE(all_close(cr::eigsh(a, 4).eigenvalues, doubles(all.end() - 4, all.end()), 1e-12));
  if (!is_sweep()) return;  // This end takes thousands of products.
  EXPECT_TRUE(all_close(cr::eigsh(a, 2, {spectrum_end::smallest, 80}).eigenvalues,
                        doubles(all.begin(), all.begin() + 2), 1e-9));
}

TEST(Eigsh, SweepOfComplexOperators) {
  SKIP_UNLESS_SWEEP();
  for (const std::int64_t n : {2, 20, 90}) {
    const host_matrix root = host_matrix::random(n, n, dtype::c64);
    const cr::array a = (root + root.adjoint()).upload(dtype::c64);
    const doubles all = download(cr::eigvalsh(a));
    EXPECT_TRUE(all_close(
        cr::eigsh(cr::linear_operator::from_dense(a), 2, {spectrum_end::largest}).eigenvalues,
        doubles(all.end() - 2, all.end()), 1e-4));
    EXPECT_TRUE(
        fails_with([&] { cr::eigsh(cr::linear_operator::from_dense(root.upload(dtype::c64)), 2); },
                   "eigsh: "));
  }
}

TEST(PowerIteration, FindsTheDominantPairOrSaysWhyNot) {
  doubles values = random_values(100);
  doubles unit(100);
  values[40] = -2;
  unit[40] = 1;
  const cr::eigenpair found = cr::power_iteration(scaling_by(values));
  EXPECT_TRUE(all_close(found.eigenvalue, doubles{-2}, 1e-6));
  EXPECT_TRUE(all_close(cr::abs(found.eigenvector), unit, 1e-4));

  values[41] = 2;
  EXPECT_TRUE(fails_with([&] { cr::power_iteration(scaling_by(values), {.max_products = 50}); },
                         "after 50 products"));
  values[41] = NAN;
  EXPECT_TRUE(fails_with([&] { cr::power_iteration(scaling_by(values)); }, "NaN"));
}

}  // namespace

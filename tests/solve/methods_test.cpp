#include <Eigen/QR>
#include <algorithm>

#include "claret/matrix_market.hpp"
#include "claret/solve.hpp"
#include "support/sparse_reference.hpp"

namespace {

using support::complexes;
using support::default_rtol;
using support::fails_with;
using support::host_sparse;
using support::widest_float;
using enum cr::solve_method;

cr::solve_options plain(cr::solve_method method) {
  return {.method = method, .preconditioner = cr::preconditioner::none, .throw_on_failure = false};
}

// Solves for `b = A * ones`, and judges the answer on the host.
cr::solve_result expect_solved(const cr::sparse_matrix& a, const cr::solve_options& options) {
  const host_sparse host = host_sparse::of(a);
  const complexes b = host.times(complexes(a.columns(), 1));
  cr::solve_result s = cr::solve(a, host_sparse::array_of(b, a.dtype()), options);
  EXPECT_EQ(s.status, cr::solve_status::converged) << cr::name_of(options.method);
  EXPECT_LE(host.residual(s.x, b), options.rtol.value_or(default_rtol()));
  return s;
}

// Nonsymmetric and diagonally dominant.
cr::sparse_matrix flow(int size) {
  host_sparse a{size, size};
  for (int row = 0; row < size; ++row) {
    a.entries[{row, row}] = 3 + (row % 3);
    a.entries[{row, (row + 1) % size}] = -2;
    a.entries[{row, (row + size - 5) % size}] = -0.75;
  }
  return a.on_device(widest_float());
}

TEST(Methods, RealMatrices) {
  SKIP_WITHOUT_F64();
  DATA_OR_SKIP(folder, "matrices");
  expect_solved(cr::read_sparse(folder / "Si2.mtx"), plain(minres));
  // Its first step leaves a residual that is orthogonal to the one before.
  expect_solved(cr::read_sparse(folder / "jpwh_991.mtx"), plain(bicgstab));
}

TEST(Methods, ComplexMatrices) {
  SKIP_WITHOUT_F64();
  DATA_OR_SKIP(folder, "matrices");
  expect_solved(cr::read_sparse(folder / "mhd1280b.mtx"),
                {.method = cg, .preconditioner = cr::preconditioner::jacobi});
  const cr::sparse_matrix young = cr::read_sparse(folder / "young1c.mtx");
  expect_solved(young, plain(bicgstab));
  expect_solved(young, plain(gmres));
}

TEST(Methods, LsqrFindsTheShortestAndTheBestAnswer) {
  SKIP_WITHOUT_F64();
  DATA_OR_SKIP(path, "matrices/lp_e226.mtx");
  const cr::sparse_matrix wide = cr::read_sparse(path);
  for (const cr::sparse_matrix& a : {wide, cr::transpose(wide)}) {
    Eigen::MatrixXd dense = Eigen::MatrixXd::Zero(a.rows(), a.columns());
    for (const auto& [place, value] : host_sparse::of(a).entries)
      dense(place.first, place.second) = value.real();
    const support::doubles b = support::random_values(a.rows());
    const Eigen::VectorXd expected =
        dense.completeOrthogonalDecomposition().solve(Eigen::VectorXd::Map(b.data(), a.rows()));

    const cr::solve_result s = cr::solve(a, cr::from_host(b), {.rtol = 1e-11});
    EXPECT_EQ(s.method, lsqr);
    const support::doubles x = s.x.to_host<double>();
    EXPECT_LE((Eigen::VectorXd::Map(x.data(), a.columns()) - expected).norm(),
              1e-6 * expected.norm());
    EXPECT_EQ(s.residual > 0.1, a.rows() > a.columns());
  }
}

TEST(Methods, SmallGmres) {
  cr::solve_options options = plain(gmres);
  options.restart = 6;
  options.rtol = 0.01;
  EXPECT_GT(expect_solved(flow(37), options).iterations, options.restart);
}

TEST(Methods, GmresEndsWithinTheSizeOfTheMatrix) {
  // A cyclic shift, on which it makes no progress at all until the last step.
  host_sparse shift{20, 20};
  for (int row = 0; row < 20; ++row) shift.entries[{(row + 1) % 20, row}] = 1;
  complexes b(20);
  b[0] = 1;
  const auto solve_with = [&](std::int64_t restart) {
    cr::solve_options options = plain(gmres);
    options.restart = restart;
    return cr::solve(shift.on_device(widest_float()), host_sparse::array_of(b, widest_float()),
                     options);
  };
  const cr::solve_result whole = solve_with(30);
  EXPECT_EQ(whole.iterations, 20);
  EXPECT_EQ(shift.residual(whole.x, b), 0);
  EXPECT_EQ(solve_with(6).status, cr::solve_status::stagnated);
}

TEST(Methods, FlexibleGmresTakesANonlinearPreconditioner) {
  const cr::sparse_matrix a = flow(301);
  const cr::linear_operator step_of_descent(a.shape(), [&](const cr::expr& r) {
    const cr::expr q = cr::matmul(a, r);
    return r * (cr::vdot(q, r) / cr::vdot(q, q)) + 0.01 * cr::abs(r);
  });
  const cr::solve_result s =
      expect_solved(a, {.method = fgmres, .preconditioner = step_of_descent, .restart = 100});
  EXPECT_EQ(s.preconditioner, "custom");
  EXPECT_LT(s.iterations, 100);
}

TEST(Methods, WaitOnlyOncePerBatch) {
  const cr::sparse_matrix a = flow(301);
  const cr::array b = host_sparse::array_of(support::small_integers(301), widest_float());
  for (const auto& [method, launches] : {std::pair{bicgstab, 5}, {gmres, 7}}) {
    const auto cost_of = [&, chosen = method](std::int64_t iterations) {
      cr::solve_options options = plain(chosen);
      options.rtol = 0;
      options.max_iterations = iterations;
      return support::counted([&] { EXPECT_EQ(cr::solve(a, b, options).iterations, iterations); });
    };
    cost_of(7);
    const cr::counters extra = cost_of(7) - cost_of(2);
    EXPECT_EQ(extra.launches, 5 * launches) << cr::name_of(method);
    EXPECT_EQ(extra.waits, 0);
    EXPECT_EQ(cost_of(7).allocations, 0);
  }
}

TEST(Methods, AFunctionAndSeveralRightSides) {
  constexpr int size = 50;
  const cr::linear_operator shifted_ring({size, size}, [](const cr::expr& x) {
    return 3 * x - cr::roll(x, 1, 0) - cr::roll(x, -1, 0);
  });
  const complexes b = support::small_integers(2L * size);
  const cr::solve_result s = cr::solve(
      shifted_ring, cr::reshape(host_sparse::array_of(b, widest_float()), {size, 2}), plain(cg));
  ASSERT_EQ(s.x.shape(), cr::dims(size, 2));
  const complexes x = host_sparse::numbers_of(s.x);
  for (int k = 0; k < 2 * size; ++k) {
    const auto y = (3.0 * x[k]) - x[(k + 2) % (2 * size)] - x[(k + (2 * size) - 2) % (2 * size)];
    EXPECT_LE(std::abs(y - b[k]), 20 * default_rtol());
  }
  EXPECT_TRUE(fails_with([&] { cr::solve(shifted_ring, s.x, plain(lsqr)); }, "needs the adjoint"));
}

TEST(Methods, HistoryAndCallback) {
  const cr::sparse_matrix a = cr::poisson({3, 4, 100});
  cr::solve_options options = plain(cg);
  options.history = true;
  const cr::solve_result s = expect_solved(a, options);
  ASSERT_EQ(std::ssize(s.history), s.iterations);
  EXPECT_LE(s.history.back(), default_rtol());
  EXPECT_GT(s.history[s.history.size() - 2], default_rtol());

  const cr::sparse_matrix slow =
      cr::poisson({1, 1, 1200}).with_values(cr::minimum(cr::poisson({1, 1, 1200}).values(), 2));
  std::vector<std::int64_t> seen;
  options.callback = [&](const cr::solve_progress& now) {
    seen.push_back(now.iterations);
    return seen.size() < 2;
  };
  const cr::solve_result cut = cr::solve(
      slow, host_sparse::array_of(support::small_integers(1200), widest_float()), options);
  EXPECT_EQ(cut.status, cr::solve_status::cancelled);
  EXPECT_EQ(seen, (std::vector<std::int64_t>{64, 128}));
  EXPECT_EQ(cut.history.size(), 128);

  const cr::solve_result several = cr::solve(slow, cr::ones({1200, 3}, widest_float()), options);
  EXPECT_EQ(several.iterations, 64);
  EXPECT_EQ(several.x.shape(), cr::dims(1200, 3));
}

TEST(Methods, MixedPrecisionGoesBeyondSingle) {
  SKIP_WITHOUT_F64();
  const cr::sparse_matrix a = cr::poisson({9, 10, 11});
  cr::solve_options options = plain(cg);
  options.rtol = 1e-13;
  options.mixed_precision = true;
  EXPECT_EQ(expect_solved(a.with_values(a.values() / 3), options).x.dtype(), cr::dtype::f64);
}

TEST(Methods, BadOptionsAreNoReasonToTryAnotherPreconditioner) {
  const cr::array b = host_sparse::array_of(support::small_integers(37), widest_float());
  for (const cr::solve_method method : {automatic, gmres}) {
    EXPECT_TRUE(fails_with(
        [&] { cr::solve(flow(37), b, {.method = method, .preconditioning = {.fill = -1}}); },
        "fill is -1"));
  }
}

TEST(Methods, ASingularSystemIsNoSuccess) {
  host_sparse host = host_sparse::of(flow(301));
  for (auto& [place, value] : host.entries) value *= place.first == 7 ? 0 : 1;
  const complexes b(301, 1);
  for (const cr::solve_method method : {bicgstab, gmres}) {
    const cr::solve_result s = cr::solve(host.on_device(widest_float()),
                                         host_sparse::array_of(b, widest_float()), plain(method));
    EXPECT_NE(s.status, cr::solve_status::converged);
    EXPECT_NEAR(s.residual, host.residual(s.x, b), 0.01);
  }
}

}  // namespace

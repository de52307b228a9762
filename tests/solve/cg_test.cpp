#include <cmath>

#include "claret/matrix_market.hpp"
#include "claret/solve.hpp"
#include "support/sparse_reference.hpp"

namespace {

using support::complexes;
using support::default_rtol;
using support::fails_with;
using support::host_sparse;
using support::widest_float;
using enum cr::solve_status;

cr::solve_options jacobi_cg() {
  return {.method = cr::solve_method::cg,
          .preconditioner = cr::preconditioner::jacobi,
          .throw_on_failure = false};
}

struct poisson_problem {
  cr::sparse_matrix a = cr::poisson({9, 10, 11});
  host_sparse host = host_sparse::of(a);
  complexes host_b = support::small_integers(a.rows());
  cr::array b = host_sparse::array_of(host_b, widest_float());
};

TEST(Cg, TakesAsManyIterationsAsSciPy) {
  SKIP_WITHOUT_F64();
  DATA_OR_SKIP(folder, "matrices");
  for (const auto& [name, iterations] :
       {std::pair{"1138_bus", 936}, {"bcsstk14", 297}, {"bcsstk18", 947}, {"jnlbrng1", 119}}) {
    const cr::sparse_matrix a = cr::read_sparse(folder / (name + std::string(".mtx")));
    const host_sparse host = host_sparse::of(a);
    const complexes b = host.times(complexes(a.rows(), 1));
    const cr::solve_result s = cr::solve(a, host_sparse::array_of(b, a.dtype()), jacobi_cg());
    EXPECT_EQ(s.status, converged) << name;
    EXPECT_NEAR(s.iterations, iterations, 0.1 * iterations) << name;
    EXPECT_LE(host.residual(s.x, b), 1e-8) << name;
    EXPECT_NEAR(s.residual, host.residual(s.x, b), 1e-11) << name;
  }
}

TEST(Cg, NeverClaimsWhatOnlyItsRecurrenceReached) {
  SKIP_WITHOUT_F64();
  DATA_OR_SKIP(path, "matrices/nos7.mtx");
  const cr::sparse_matrix a = cr::read_sparse(path);
  const host_sparse host = host_sparse::of(a);
  const complexes b = host.times(complexes(a.rows(), 1));
  for (const double rtol : {1e-6, 1e-8, 1e-10}) {
    cr::solve_options options = jacobi_cg();
    options.rtol = rtol;
    const cr::solve_result s = cr::solve(a, host_sparse::array_of(b, a.dtype()), options);
    EXPECT_EQ(s.status, host.residual(s.x, b) <= rtol ? converged : stagnated) << rtol;
    EXPECT_LT(s.iterations, 1000);
  }
}

void expect_launches_per_iteration(cr::solve_options options, int launches) {
  const poisson_problem problem;
  const auto cost_of = [&](std::int64_t iterations) {
    options.rtol = 0;
    options.max_iterations = iterations;
    return support::counted([&] {
      const cr::solve_result s = cr::solve(problem.a, problem.b, options);
      EXPECT_EQ(s.status, max_iterations);
      EXPECT_EQ(s.iterations, iterations);
    });
  };
  cost_of(9);
  const cr::counters extra = cost_of(25) - cost_of(9);
  EXPECT_EQ(extra.launches, launches * 16);
  EXPECT_LE(extra.waits, 2);
  EXPECT_EQ(extra.builds, 0);
  EXPECT_EQ(cost_of(25).allocations, 0);
}

cr::solve_options plain_cg() {
  cr::solve_options options = jacobi_cg();
  options.preconditioner = cr::preconditioner::none;
  return options;
}

TEST(Cg, ThreeLaunchesAndNoWaitPerIteration) { expect_launches_per_iteration(jacobi_cg(), 3); }

TEST(Cg, TwoLaunchesWithoutAPreconditioner) { expect_launches_per_iteration(plain_cg(), 2); }

// The diagonal is constant, so Jacobi changes nothing but the form of the step.
TEST(Cg, BothFormsTakeTheSameStepsAtAnyScale) {
  const poisson_problem problem;
  const bool is_double = problem.a.dtype() == cr::dtype::f64;
  const std::int64_t expected = cr::solve(problem.a, problem.b, jacobi_cg()).iterations;
  for (const int exponent : {0, 1, -1}) {
    const double scale = std::pow(is_double ? 1e200 : 1e25, exponent);
    const cr::sparse_matrix scaled = problem.a.with_values(problem.a.values() * scale);
    const cr::solve_result s = cr::solve(scaled, problem.b, plain_cg());
    EXPECT_EQ(s.status, converged) << scale;
    EXPECT_LE(std::abs(s.iterations - expected), 1) << scale;
  }
}

TEST(Cg, EndsWhenTheResidualVanishesAtOnce) {
  const poisson_problem problem;
  const std::int64_t n = problem.a.rows();
  const cr::linear_operator triple({n, n}, [](const cr::expr& x) { return 3 * x; });
  const cr::solve_result s = cr::solve(triple, problem.b, plain_cg());
  EXPECT_EQ(s.status, converged);
  EXPECT_EQ(s.iterations, 1);
}

TEST(Cg, NothingToDo) {
  const poisson_problem problem;
  const cr::solver solver(problem.a, jacobi_cg());
  const cr::solve_result first = solver.solve(problem.b);
  EXPECT_LE(problem.host.residual(first.x, problem.host_b), default_rtol());

  const cr::solve_result again = solver.solve(problem.b, first.x);
  EXPECT_EQ(again.status, converged);
  EXPECT_EQ(again.iterations, 0);

  const complexes nothing(problem.a.rows());
  for (const cr::array& start : {cr::array(), first.x}) {
    const cr::solve_result zero =
        solver.solve(host_sparse::array_of(nothing, widest_float()), start);
    EXPECT_EQ(zero.status, converged);
    EXPECT_EQ(zero.iterations, 0);
    EXPECT_EQ(zero.residual, 0);
    EXPECT_EQ(host_sparse::numbers_of(zero.x), nothing);
  }
}

TEST(Cg, RightSidesWhoseSquaresAreOutOfRange) {
  const poisson_problem problem;
  const double large = support::has_f64() ? 0x1p700 : 0x1p90;
  for (const double scale : {large, 1 / large}) {
    complexes b = problem.host_b;
    for (auto& value : b) value *= scale;
    const cr::solve_result s =
        cr::solve(problem.a, host_sparse::array_of(b, widest_float()), jacobi_cg());
    complexes x = host_sparse::numbers_of(s.x);
    for (auto& value : x) value /= scale;
    EXPECT_EQ(s.status, converged);
    EXPECT_LE(problem.host.residual(host_sparse::array_of(x, widest_float()), problem.host_b),
              default_rtol());
  }
}

TEST(Cg, StopsEarlyWhereRoundingBarsTheTolerance) {
  const poisson_problem problem;
  try {
    cr::solve(problem.a, problem.b, {.method = cr::solve_method::cg, .rtol = 1e-30});
    FAIL() << "it did not throw";
  } catch (const cr::not_converged& failure) {
    EXPECT_EQ(failure.result().status, stagnated);
    EXPECT_LT(failure.result().iterations, 500);
    EXPECT_LE(problem.host.residual(failure.result().x, problem.host_b), default_rtol());
    EXPECT_THAT(failure.what(), testing::HasSubstr("stopped making progress"));
  }
}

TEST(Cg, NamesBadInput) {
  poisson_problem problem;
  const auto solving = [&](const cr::sparse_matrix& a, const cr::array& b) {
    return [=] { cr::solve(a, b, jacobi_cg()); };
  };
  problem.host_b[5] = NAN;
  problem.host.entries[{3, 4}] = NAN;
  EXPECT_TRUE(fails_with(solving(problem.a, host_sparse::array_of(problem.host_b, widest_float())),
                         "the right-hand side holds NaN"));
  EXPECT_TRUE(fails_with(solving(problem.host.on_device(widest_float()), problem.b),
                         "the matrix holds NaN"));
  EXPECT_TRUE(fails_with(solving(problem.a, problem.b(cr::slice{0, 7})),
                         "(990, 990), but the right-hand side (7,)"));
  EXPECT_TRUE(
      fails_with(solving(host_sparse{2, 3}.on_device(), problem.b), "needs a square matrix"));
  EXPECT_TRUE(fails_with([&] { cr::solve(problem.a, problem.b, {.rtol = NAN}); }, "tolerances"));
}

}  // namespace

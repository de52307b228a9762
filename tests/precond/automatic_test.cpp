#include <cmath>

#include "precond/problems.hpp"

namespace {

using namespace support;
using enum cr::solve_status;

void expect_solved(const std::filesystem::path& folder, const std::string& name, bool on_device) {
  SCOPED_TRACE(name);
  const cr::solve_result s = solve_honestly(matrix_named(folder, name));
  EXPECT_EQ(s.status, converged);
  EXPECT_TRUE(!on_device || s.method != cr::solve_method::direct);
  std::int64_t iterations = 0;
  for (const cr::solve_attempt& attempt : s.attempts) iterations += attempt.iterations;
  EXPECT_EQ(iterations, s.iterations);
  EXPECT_EQ(s.attempts.back().preconditioner, s.preconditioner);
}

TEST(Automatic, SolvesRealMatrices) {
  SKIP_WITHOUT_F64();
  DATA_OR_SKIP(folder, "matrices");
  expect_solved(folder, "jpwh_991", true);
  expect_solved(folder, "west0479", false);
}

TEST(Automatic, SolvesEveryRegularMatrixSweep) {
  SKIP_UNLESS_SWEEP();
  SKIP_WITHOUT_F64();
  DATA_OR_SKIP(folder, "matrices");
  for (const char* name : {"nos7", "jnlbrng1", "1138_bus", "bcsstk14", "bcsstk18", "mhd1280b",
                           "Si2", "young1c", "sherman5", "orsirr_1", "epb1"})
    expect_solved(folder, name, true);
  for (const char* name : {"dw8192", "adder_dcop_05"}) expect_solved(folder, name, false);
  for (const char* name : {"ca-GrQc", "rajat01", "plsk1919"}) {
    const cr::sparse_matrix a = matrix_named(folder, name);
    const cr::array b = upload(random_values(a.rows()), a.dtype());
    EXPECT_TRUE(fails_with([&] { cr::solve(a, b); }, "matrix is singular")) << name;
  }
}

// No method here gains anything on a cyclic shift in fewer steps than it has rows.
host_sparse cyclic_shift(int size) {
  host_sparse a{size, size};
  for (int row = 0; row < size; ++row) a.entries[{row, (row + 1) % size}] = 1;
  return a;
}

cr::solve_result solve_for_first_unit(const host_sparse& a, cr::solve_options options) {
  complexes b(a.rows);
  b[0] = 1;
  options.throw_on_failure = false;
  return cr::solve(a.on_device(widest_float()), host_sparse::array_of(b, widest_float()), options);
}

TEST(Automatic, NeverReplacesAnExplicitChoice) {
  const host_sparse a = cyclic_shift(2003);
  const cr::solve_result by_method =
      solve_for_first_unit(a, {.method = cr::solve_method::bicgstab});
  EXPECT_GT(by_method.attempts.size(), 1);
  for (const cr::solve_attempt& attempt : by_method.attempts)
    EXPECT_EQ(attempt.method, cr::solve_method::bicgstab);

  const cr::solve_result by_kind =
      solve_for_first_unit(a, {.preconditioner = cr::preconditioner::jacobi});
  EXPECT_NE(by_kind.status, converged);
  for (const cr::solve_attempt& attempt : by_kind.attempts) {
    EXPECT_EQ(attempt.preconditioner, "jacobi");
    EXPECT_NE(attempt.method, cr::solve_method::direct);
  }
}

TEST(Automatic, GivesUpEarlyAndRemembersWhatWorked) {
  const cr::sparse_matrix a = cr::poisson({4001});
  const cr::solver solver(a, {.rtol = has_f64() ? 1e-8 : 1e-2});
  const cr::array b = host_sparse::array_of(small_integers(a.rows()), a.dtype());
  const cr::solve_result first = solver.solve(b);
  ASSERT_EQ(first.attempts.size(), 2);
  EXPECT_EQ(first.attempts[0].preconditioner, "jacobi");
  EXPECT_EQ(first.attempts[0].status, stagnated);
  EXPECT_LE(first.attempts[0].iterations, 256);
  EXPECT_EQ(first.preconditioner, "amg");
  EXPECT_EQ(solver.solve(b).attempts.size(), 1);
  EXPECT_EQ(counted([&] { solver.solve(b); }).builds, 0);
}

TEST(Automatic, TheLimitCountsAllAttempts) {
  const cr::solve_result s = solve_for_first_unit(cyclic_shift(2003), {.max_iterations = 3});
  EXPECT_EQ(s.status, max_iterations);
  EXPECT_EQ(s.iterations, 3);
}

TEST(Automatic, StopsWhereRoundingBarsTheTolerance) {
  const cr::solve_result s = solve_honestly(cr::poisson({4001}), {.rtol = 1e-30});
  EXPECT_EQ(s.status, stagnated);
  EXPECT_NE(s.method, cr::solve_method::direct);
  EXPECT_THAT(s.cause, testing::HasSubstr("rounding"));
}

TEST(Automatic, NamesTheCauseOfASingularSystem) {
  host_sparse a = cyclic_shift(2003);
  a.entries[{0, 1}] = 0;
  const cr::solve_result empty_row = solve_for_first_unit(a, {});
  EXPECT_EQ(empty_row.status, singular);
  EXPECT_THAT(empty_row.cause, testing::HasSubstr("row 0 is all zero"));

  a.entries[{0, 2}] = 1;
  const cr::solve_result equal_rows = solve_for_first_unit(a, {.method = cr::solve_method::direct});
  EXPECT_EQ(equal_rows.status, singular);
  EXPECT_THAT(cr::not_converged(equal_rows).what(), testing::HasSubstr("zero pivot"));
}

TEST(Direct, PivotsForRealAndComplexSystems) {
  const cr::dtype complex_type = has_f64() ? cr::dtype::c128 : cr::dtype::c64;
  for (const bool is_complex : {false, true}) {
    host_sparse a = host_sparse::random(std::vector(101, 3), 101, 1, is_complex);
    for (int row = 0; row < 101; ++row) a.entries[{row, (row + 1) % 101}] = 20;
    const complexes b = small_integers(101, 1, true);
    const cr::solve_result s =
        cr::solve(a.on_device(is_complex ? complex_type : widest_float()),
                  host_sparse::array_of(b, complex_type), {.method = cr::solve_method::direct});
    EXPECT_LE(a.residual(s.x, b), has_f64() ? 1e-15 : 1e-6);
  }
}

TEST(Direct, RefusesWhatWouldFillInSweep) {
  SKIP_UNLESS_SWEEP();
  const cr::sparse_matrix a = cr::poisson({50, 50, 50});
  EXPECT_TRUE(
      fails_with([&] { cr::solver(a, {.method = cr::solve_method::direct}); }, "could need more"));
}

}  // namespace

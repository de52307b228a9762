#include <rapidcheck.h>

#include <cmath>
#include <numeric>

#include "precond/problems.hpp"

namespace {

using namespace support;
using enum cr::preconditioner;
using cr::solve_method::cg;
using cr::solve_method::gmres;
using dense = std::vector<complexes>;

double tolerance() { return has_f64() ? 1e-11 : 2e-4; }

// About five entries in a row, beside a diagonal that outweighs them.
host_sparse dominant(int size, unsigned seed, bool is_hermitian, bool is_complex = false) {
  host_sparse a =
      host_sparse::random(std::vector(size, is_hermitian ? 2 : 4), size, seed, is_complex);
  if (is_hermitian) {
    for (const auto& [place, value] : std::map(a.entries)) {
      a.entries[place] = value;
      a.entries[{place.second, place.first}] = std::conj(value);
    }
  }
  for (int row = 0; row < size; ++row) a.entries[{row, row}] = 30 + (row % 7 * 10);
  return a;
}

// Gaussian elimination without pivoting, which with `keeps_pattern` drops all fill.
complexes eliminated(const host_sparse& a, complexes b, bool keeps_pattern) {
  const auto size = static_cast<int>(a.rows);
  dense lu(size, complexes(size));
  for (const auto& [place, value] : a.entries) lu[place.first][place.second] = value;
  for (int k = 0; k < size; ++k) {
    for (int i = k + 1; i < size; ++i) {
      const auto multiplier = lu[i][k] / lu[k][k];
      if (multiplier == 0.0) continue;
      b[i] -= multiplier * b[k];
      for (int j = k + 1; j < size; ++j) {
        if (!keeps_pattern || a.entries.contains({i, j})) lu[i][j] -= multiplier * lu[k][j];
      }
    }
  }
  for (int i = size - 1; i >= 0; --i) {
    for (int j = i + 1; j < size; ++j) b[i] -= lu[i][j] * b[j];
    b[i] /= lu[i][i];
  }
  return b;
}

complexes applied(cr::preconditioner kind, const host_sparse& a, const complexes& b,
                  const cr::preconditioner_options& options = {}, cr::dtype type = widest_float()) {
  const cr::linear_operator m = cr::make_preconditioner(kind, a.on_device(type), options);
  return host_sparse::numbers_of(m(host_sparse::array_of(b, type)));
}

testing::AssertionResult near(const complexes& actual, const complexes& expected) {
  for (std::size_t row = 0; row < expected.size(); ++row) {
    if (!(std::abs(actual.at(row) - expected[row]) <=
          tolerance() * (0.1 + std::abs(expected[row]))))
      return testing::AssertionFailure() << row << ": " << actual[row] << " for " << expected[row];
  }
  return testing::AssertionSuccess();
}

host_sparse full(int size, bool is_complex = false) {
  host_sparse a = host_sparse::random(std::vector(size, size), size, 3, is_complex);
  for (int row = 0; row < size; ++row) a.entries[{row, row}] = 20 + (10 * row);
  return a;
}

constexpr cr::preconditioner_options to_the_end{
    .factor_sweeps = 40, .solve_sweeps = 20, .drop_tolerance = 0, .fill = 1000};

TEST(Preconditioners, SmallFactorsMatchElimination) {
  const complexes b = small_integers(67);
  const host_sparse general = dominant(67, 1, false);
  EXPECT_TRUE(near(applied(ilu0, general, b), eliminated(general, b, true)));
  EXPECT_TRUE(near(applied(ilut, general, b, to_the_end), eliminated(general, b, false)));
}

TEST(Preconditioners, SweepsReachTheSameFactors) {
  for (const int size : {1, 257}) {
    const complexes b = small_integers(size);
    const host_sparse general = dominant(size, 2, false);
    EXPECT_TRUE(near(applied(parilu, general, b, to_the_end), eliminated(general, b, true)));
    const host_sparse hermitian = dominant(size, 3, true);
    for (const cr::preconditioner kind : {ic0, paric})
      EXPECT_TRUE(near(applied(kind, hermitian, b, to_the_end), eliminated(hermitian, b, true)));
  }
}

TEST(Preconditioners, Ilu0MatchesEliminationOnAnyPattern) {
  EXPECT_TRUE(rc::check([] {
    const int size = *rc::gen::inRange(2, 30);
    const host_sparse a = dominant(size, *rc::gen::arbitrary<unsigned>(), false);
    const complexes b = small_integers(size);
    RC_ASSERT(static_cast<bool>(near(applied(ilu0, a, b), eliminated(a, b, true))));
  }));
}

TEST(Preconditioners, WideLevelsGetLaunchesOfTheirOwn) {
  // Blocks of two rows have no fill, and make two levels.
  constexpr int half = 8209;
  host_sparse a{2 * half, 2 * half};
  for (int row = 0; row < 2 * half; ++row) {
    a.entries[{row, row}] = 4 + (row % 3);
    a.entries[{row, (row + half) % (2 * half)}] = 1 + (row % 2);
  }
  const complexes x = small_integers(a.rows);
  EXPECT_TRUE(near(applied(ilu0, a, a.times(x)), x));
}

TEST(Preconditioners, TheApproximateInverseOfAFullMatrixIsExact) {
  const complexes x = small_integers(13);
  EXPECT_TRUE(near(applied(fsai, full(13), full(13).times(x)), x));
}

TEST(Preconditioners, BlockJacobiInvertsTheDiagonalBlocks) {
  const host_sparse a = dominant(67, 1, false);
  host_sparse blocks = a;
  std::erase_if(blocks.entries,
                [](const auto& entry) { return entry.first.first / 8 != entry.first.second / 8; });
  const complexes x = small_integers(67);
  EXPECT_TRUE(near(applied(block_jacobi, a, blocks.times(x)), x));
  std::erase_if(blocks.entries, [](const auto& entry) { return entry.first.second == 9; });
  EXPECT_TRUE(fails_with([&] { applied(block_jacobi, blocks, x); }, "pivot 1 of matrix 1"));
}

TEST(Preconditioners, ComplexMatricesSweep) {
  SKIP_UNLESS_SWEEP();
  const cr::dtype type = has_f64() ? cr::dtype::c128 : cr::dtype::c64;
  const complexes b = small_integers(67, 1, true);
  const host_sparse general = dominant(67, 1, false, true);
  const host_sparse hermitian = dominant(67, 1, true, true);
  for (const cr::preconditioner kind : {ilu0, parilu, ilut, amg})
    EXPECT_TRUE(
        near(applied(kind, general, b, to_the_end, type), eliminated(general, b, kind < ilut)));
  for (const cr::preconditioner kind : {ic0, paric})
    EXPECT_TRUE(
        near(applied(kind, hermitian, b, to_the_end, type), eliminated(hermitian, b, true)));
  const complexes x = small_integers(13, 1, true);
  EXPECT_TRUE(near(applied(fsai, full(13, true), full(13, true).times(x), {}, type), x));
}

TEST(Preconditioners, RowScalingDividesByTheNorms) {
  const host_sparse a{3, 3, {{{0, 0}, 3}, {{0, 2}, -4}, {{2, 1}, 2}}};
  EXPECT_TRUE(near(applied(row_scaling, a, {10, 7, 1}), {2, 7, 0.5}));
}

TEST(Preconditioners, CutTheIterationsOnPoisson) {
  const cr::sparse_matrix a = cr::poisson({31, 32, 33});
  const std::int64_t plain = iterations_with(a, cg, jacobi);
  EXPECT_LE(2 * iterations_with(a, cg, paric), plain);
  EXPECT_LE(2 * iterations_with(a, cg, chebyshev), plain);
  EXPECT_LE(iterations_with(a, cg, amg), 25);
}

TEST(Preconditioners, MultigridIsSymmetricAndRepeatable) {
  const host_sparse a = host_sparse::of(cr::poisson({6, 6, 7}));
  const complexes u = small_integers(a.rows, 1);
  const complexes v = small_integers(a.rows, 2);
  const complexes mu = applied(amg, a, u);
  const complexes mv = applied(amg, a, v);
  const auto dot = [](const complexes& x, const complexes& y) {
    return std::inner_product(x.begin(), x.end(), y.begin(), std::complex<double>()).real();
  };
  EXPECT_NEAR(dot(v, mu), dot(u, mv), tolerance() * dot(u, mu));
  EXPECT_EQ(applied(amg, a, u), mu);
}

TEST(Preconditioners, MultigridOnOtherProblemsSweep) {
  SKIP_UNLESS_SWEEP();
  for (const cr::dims& grid : {cr::dims{5000}, {301, 299}, {64, 64, 64}})
    EXPECT_LE(iterations_with(cr::poisson(grid), cg, amg), 25);
  // Neumann's problem is singular, and solvable for a right-hand side from its range.
  const cr::sparse_matrix fixed = cr::poisson({40, 41, 42});
  const cr::array leaks = cr::matmul(fixed, cr::ones({fixed.rows()}));
  EXPECT_LE(iterations_with(fixed - cr::sparse_matrix::from_diagonal(leaks), cg, amg), 25);
  EXPECT_LE(iterations_with(-fixed, cg, amg), 25);
  EXPECT_LE(iterations_with(cr::sparse_matrix::from_diagonal(leaks + 1), cg, amg), 1);
}

TEST(Preconditioners, MultigridOnAFlowSweep) {
  SKIP_UNLESS_SWEEP();
  const cr::sparse_matrix still = cr::poisson({200, 200});
  const cr::expr step = still.indices() - still.row_indices();
  const cr::expr upwind = cr::where(step == 0, 30, cr::where(step == -1, -30, 0));
  EXPECT_LE(iterations_with(still.with_values(still.values() + upwind), gmres, amg), 40);
}

TEST(Preconditioners, MultigridAroundHubsSweep) {
  SKIP_UNLESS_SWEEP();
  constexpr int size = 30'011;
  host_sparse graph{size, size};
  const doubles draws = random_values(3 * size, 1, 0, 1);
  for (int edge = 3; edge < 3 * size; ++edge) {
    const int from = edge / 3;
    const int to = static_cast<int>(std::pow(draws[edge], 4) * (from - 1));
    for (const auto& [i, j] : {std::pair{from, to}, {to, from}}) {
      graph.entries[{i, j}] -= 1;
      graph.entries[{i, i}] += 1.001;
    }
  }
  EXPECT_LE(iterations_with(graph.on_device(widest_float()), cg, amg), 40);
}

TEST(Preconditioners, TheApproximateInverseHalvesTheIterationsOnAStiffnessMatrix) {
  SKIP_WITHOUT_F64();
  DATA_OR_SKIP(folder, "matrices");
  const cr::sparse_matrix a = matrix_named(folder, "bcsstk14");
  EXPECT_LE(2 * iterations_with(a, cg, fsai), iterations_with(a, cg, jacobi));
}

void expect_each_ilu_to_solve(const cr::sparse_matrix& a) {
  const std::int64_t with_fill = iterations_with(a, gmres, ilut);
  EXPECT_LT(with_fill, iterations_with(a, gmres, ilu0));
  EXPECT_LT(with_fill, iterations_with(a, gmres, parilu));
}

TEST(Preconditioners, GmresSolvesARealMatrixWithEachIlu) {
  SKIP_WITHOUT_F64();
  DATA_OR_SKIP(folder, "matrices");
  expect_each_ilu_to_solve(matrix_named(folder, "orsirr_1"));
}

TEST(Preconditioners, GmresSolvesRealMatricesWithEachIluSweep) {
  SKIP_UNLESS_SWEEP();
  SKIP_WITHOUT_F64();
  DATA_OR_SKIP(folder, "matrices");
  for (const char* name : {"sherman5", "epb1"})
    expect_each_ilu_to_solve(matrix_named(folder, name));
}

bool is_finite(const complexes& values) {
  return std::ranges::all_of(values, [](auto value) { return std::isfinite(std::abs(value)); });
}

TEST(Preconditioners, RecoverFromZeroPivotsAndMissingDiagonals) {
  const host_sparse zero_pivot{
      3,
      3,
      {{{0, 0}, 1}, {{0, 1}, 1}, {{1, 0}, 1}, {{1, 1}, 1}, {{1, 2}, 1}, {{2, 1}, 1}, {{2, 2}, 1}}};
  const host_sparse exchange{2, 2, {{{0, 1}, 1}, {{1, 0}, 1}}};
  for (const host_sparse& a : {zero_pivot, exchange}) {
    const complexes x(a.rows, 1);
    for (const cr::preconditioner kind : {ilu0, ilut})
      EXPECT_THAT(
          applied(kind, a, a.times(x)),
          testing::Each(testing::Truly([](auto found) { return std::abs(found - 1.0) < 0.05; })));
    for (const cr::preconditioner kind : {ic0, parilu, paric})
      EXPECT_TRUE(is_finite(applied(kind, a, x))) << cr::name_of(kind);
  }
}

TEST(Preconditioners, UnsortedColumnsAreFactoredLikeSortedOnes) {
  const auto a =
      cr::sparse_matrix::from_csr({2, 2}, cr::from_host({0, 2, 4}), cr::from_host({1, 0, 1, 0}),
                                  host_sparse::array_of({1, 4, 3, 2}, widest_float()));
  const cr::array b = host_sparse::array_of({6, 8}, widest_float());
  EXPECT_TRUE(near(host_sparse::numbers_of(cr::make_preconditioner(ilu0, a)(b)), {1, 2}));
}

TEST(Preconditioners, SweepsStayFiniteFarFromDominance) {
  for (const bool is_hermitian : {false, true}) {
    host_sparse a = dominant(257, 5, is_hermitian);
    for (int row = 0; row < a.rows; ++row) a.entries[{row, row}] = std::pow(10.0, -(row % 5));
    EXPECT_TRUE(is_finite(
        applied(is_hermitian ? paric : parilu, a, small_integers(257), {.factor_sweeps = 30})));
  }
}

TEST(Preconditioners, RefusalsNameTheirCause) {
  const auto making = [](cr::preconditioner kind, const host_sparse& a,
                         cr::preconditioner_options options = {}) {
    return [=] { cr::make_preconditioner(kind, a.on_device(widest_float()), options); };
  };
  const host_sparse hollow{3, 3, {{{0, 0}, 1}, {{2, 2}, 1}}};
  EXPECT_TRUE(fails_with(making(ilu0, hollow), "row 1 is all zero"));
  for (const cr::preconditioner kind : {amg, chebyshev, fsai})
    EXPECT_TRUE(fails_with(making(kind, hollow), "zero in row 1"));
  EXPECT_TRUE(fails_with(making(ic0, dominant(9, 1, false)), "needs a Hermitian matrix"));
  EXPECT_TRUE(fails_with(making(parilu, {1, 1, {{{0, 0}, NAN}}}), "NaN or infinity"));
  EXPECT_TRUE(fails_with(making(chebyshev, hollow, {.degree = 9}), "degree is 9"));
  host_sparse arrow{5000, 5000};
  for (int column = 0; column < 5000; ++column) arrow.entries[{4999, column}] = 1;
  EXPECT_TRUE(fails_with(making(ilu0, arrow), "has one of 5000"));
}

}  // namespace

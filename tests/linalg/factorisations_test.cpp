#include <rapidcheck.h>

#include <cmath>

#include "claret/matmul.hpp"
#include "host_matrix.hpp"

namespace {

using namespace support;
using cr::dtype;

host_matrix positive_definite(std::int64_t size, dtype type) {
  const host_matrix root = host_matrix::random(size, size, type);
  return root * root.adjoint() + host_matrix(size, size, 0.125);
}

void expect_lu(const host_matrix& a, dtype type) {
  const auto [P, L, U] = cr::lu(a.upload(type));
  const host_matrix lower(L);
  EXPECT_TRUE(agree(host_matrix(P) * lower * host_matrix(U), a, a.norm(), type));
  for (const std::complex<double> factor : lower.elements) ASSERT_LE(std::abs(factor), 1.42);
}

void expect_cholesky(const host_matrix& a, dtype type) {
  // Only one triangle is read.
  const host_matrix lower(cr::cholesky(a.upper().adjoint().upload(type)));
  EXPECT_TRUE(agree(lower * lower.adjoint(), a, a.norm(), type));
  EXPECT_TRUE(agree(lower.adjoint().upper(), lower.adjoint(), 0, type));
}

void expect_qr(const host_matrix& a, dtype type, bool complete = false) {
  const auto [Q, R] = cr::qr(a.upload(type), {.complete = complete});
  const host_matrix q(Q);
  EXPECT_EQ(q.columns, complete ? a.rows : std::min(a.rows, a.columns));
  EXPECT_TRUE(is_orthonormal(q, type));
  EXPECT_TRUE(agree(q * host_matrix(R).upper(), a, a.norm(), type));
}

TEST(Factorisations, SmallPanelsOfEachKind) {
  const host_matrix a = host_matrix::random(5, 5, dtype::f32);
  expect_lu(a, dtype::f32);
  EXPECT_TRUE(solves(a, cr::inv(a.upload(dtype::f32)), {5, 5, 1}));
  expect_lu(host_matrix::random(33, 33, dtype::c64), dtype::c64);  // Too large for 32 KiB.
  expect_cholesky(positive_definite(5, dtype::f32), dtype::f32);
  expect_qr(host_matrix::random(5, 3, dtype::f32), dtype::f32);
  const host_matrix tall = host_matrix::random(66, 2, dtype::f32);
  expect_qr(tall, dtype::f32);
  const cr::array own_columns = cr::lstsq(tall.upload(dtype::f32), tall.upload(dtype::f32));
  EXPECT_TRUE(agree(host_matrix(own_columns), {2, 2, 1}, 4, dtype::f32));
}

TEST(Triangular, EveryFormSolves) {
  for (const dtype type : matrix_types()) {
    for (const std::int64_t size : matrix_sizes({0, 1, 67})) {
      const host_matrix full = host_matrix::random(size, size, type) + host_matrix(size, size, 4);
      const host_matrix b = host_matrix::random(size, 9, type, 2);
      const cr::array a = full.upload(type);
      const cr::array sides = b.upload(type);
      host_matrix lower = full.adjoint().upper().adjoint();
      EXPECT_TRUE(solves(full.upper(), cr::solve_triangular(a, sides), b));
      EXPECT_TRUE(solves(lower, cr::solve_triangular(a, sides, {.lower = true}), b));
      EXPECT_TRUE(solves(full.upper().adjoint(),
                         cr::solve_triangular(a, sides, {.trans = cr::transposition::adjoint}), b));
      host_matrix turned(size, size, 1);
      for (std::int64_t i = 0; i < size; ++i) {
        for (std::int64_t j = 0; j < i; ++j) turned(j, i) = lower(i, j);
      }
      EXPECT_TRUE(solves(
          turned, cr::solve_triangular(a, sides, {true, cr::transposition::transpose, true}), b));
    }
  }
}

TEST(Lu, ReconstructsSolvesAndInverts) {
  for (const dtype type : matrix_types()) {
    for (const std::int64_t size : matrix_sizes({0, 1, 7, 67})) {
      const host_matrix a = host_matrix::random(size, size, type);
      const host_matrix b = host_matrix::random(size, 3, type, 2);
      expect_lu(a, type);
      EXPECT_TRUE(solves(a, cr::solve(a.upload(type), b.upload(type)), b));
      EXPECT_TRUE(solves(a, cr::inv(a.upload(type)), {size, size, 1}));
      for (const doubles& values : hard_spectra(size, type)) {
        expect_lu(host_matrix::diagonal(values).mixed(type, 1).adjoint().mixed(type, 2), type);
      }
    }
  }
}

TEST(Lu, PivotsAndLeavesItsOperandsAlone) {
  const cr::array a = upload({0, 1, 1, 0}, {2, 2});
  const cr::array b = upload({3, 5});
  const cr::lu_factor factors(a);
  EXPECT_THAT(factors.pivots().to_host<int>(), testing::ElementsAre(1, 1));
  EXPECT_TRUE(all_close(factors.solve(b), doubles{5, 3}));
  EXPECT_TRUE(all_close(a, doubles{0, 1, 1, 0}));
  EXPECT_TRUE(all_close(b, doubles{3, 5}));

  cr::array packed = factors.packed();
  packed *= 2;
  EXPECT_TRUE(all_close(factors.solve(b), doubles{5, 3}));
}

TEST(Lu, Determinants) {
  const cr::array a = upload({0, 2, 3, 1, 1, 2, 2, 4, 0x1p100, 0, 0, 0x1p100}, {3, 2, 2});
  EXPECT_TRUE(all_close(cr::det(a), doubles{-6, 0, INFINITY}, 1e-6));
  const auto [sign, size] = cr::slogdet(a);
  EXPECT_TRUE(all_close(sign, doubles{-1, 0, 1}));
  EXPECT_TRUE(all_close(size, doubles{std::log(6), -INFINITY, 200 * std::log(2)}, 1e-6));
  const cr::array wide_range =
      host_matrix::diagonal({0x1p100, 0x1p100, 0x1p-100, 0x1p-100}).upload(dtype::f32);
  EXPECT_TRUE(all_close(cr::det(wide_range), doubles{1}, 1e-4));
  const cr::array extremes = host_matrix::diagonal({0x1.8p127, 0x1p-126}).upload(dtype::f32);
  EXPECT_TRUE(all_close(cr::det(extremes), doubles{3}));
}

TEST(Cholesky, ReconstructsAndSolves) {
  for (const dtype type : matrix_types()) {
    for (const std::int64_t size : matrix_sizes({0, 1, 67})) {
      const host_matrix a = positive_definite(size, type);
      const host_matrix b = host_matrix::random(size, 3, type, 2);
      expect_cholesky(a, type);
      const cr::cho_factor factor(a.upper().upload(type), {.lower = false});
      EXPECT_TRUE(solves(a, factor.solve(b.upload(type)), b));
    }
  }
}

TEST(Qr, IsUnitaryAndReconstructs) {
  for (const dtype type : matrix_types()) {
    for (const std::int64_t size : matrix_sizes({0, 1, 67})) {
      expect_qr(host_matrix::random(size + 4, size, type), type);
      expect_qr(host_matrix::random(size + 4, size, type), type, true);
      expect_qr(host_matrix::random(size, size + 4, type), type);
      for (const doubles& values : hard_spectra(size, type)) {
        expect_qr(host_matrix::diagonal(values).mixed(type, 1).adjoint().mixed(type, 2), type);
      }
    }
    expect_qr({5, 3}, type);
    // The squares of these columns are out of single precision's range.
    const host_matrix a = host_matrix::random(5, 3, type);
    const auto [Q, R] = cr::qr((a * host_matrix::diagonal({0x1p-100, 1, 0x1p100})).upload(type));
    EXPECT_TRUE(
        agree(host_matrix(Q) * host_matrix(R) * host_matrix::diagonal({0x1p100, 1, 0x1p-100}), a,
              a.norm(), type));
  }
}

TEST(Qr, SolvesLeastSquaresAndLeastNorm) {
  for (const dtype type : matrix_types()) {
    const host_matrix a = host_matrix::random(41, 18, type);
    const host_matrix b = host_matrix::random(41, 2, type, 2);
    const host_matrix x(cr::qr_factor(a.upload(type)).solve(b.upload(type)));
    EXPECT_TRUE(agree(a.adjoint() * a * x, a.adjoint() * b, a.norm() * b.norm(), type));

    // What lies in the row space has the least norm.
    const host_matrix least = a * host_matrix::random(18, 2, type, 3);
    const cr::array found = cr::lstsq(a.adjoint().upload(type), (a.adjoint() * least).upload(type));
    EXPECT_TRUE(agree(host_matrix(found), least, least.norm(), type));
  }
}

// The last piece of the tallest has fewer rows than columns.
TEST(Qr, FewUnknownsTakeOneWaitAtAnyHeightAndScale) {
  for (const dtype type : matrix_types()) {
    for (const std::int64_t rows : {5, 13, 1538}) {
      const host_matrix a = host_matrix::random(rows, 5, type) + host_matrix(rows, 5, 3);
      const host_matrix b = host_matrix::random(rows, 2, type, 2);
      const cr::array scales = cr::astype(upload({0x1p-100, 1, 0x1p100}, {3, 1, 1}), type);
      const cr::array matrices = a.upload(type) * scales;
      const cr::array sides = b.upload(type) * scales;
      cr::array x;
      EXPECT_EQ(counted([&] { x = cr::lstsq(matrices, sides); }).waits, 1);
      for (const std::int64_t index : {0, 1, 2}) {
        EXPECT_TRUE(agree(a.adjoint() * a * host_matrix(x(index)), a.adjoint() * b,
                          a.norm() * b.norm(), type));
      }
    }
  }
}

TEST(Qr, FewUnknownsCanBeDependentOrFlawed) {
  const cr::array ones = cr::ones({1000, 2}, dtype::f32);
  EXPECT_TRUE(all_close(cr::lstsq(ones, ones(cr::slice{}, 0)), doubles{0.5, 0.5}, 1e-5));
  const cr::array a = host_matrix::random(1000, 2, dtype::f32).upload(dtype::f32);
  cr::array flawed = a;
  flawed.set({999, 1}, NAN);
  EXPECT_TRUE(fails_with([&] { cr::lstsq(flawed, a); }, "column 1 holds NaN"));
  EXPECT_TRUE(fails_with([&] { cr::lstsq(a, flawed); }, "right-hand side holds NaN"));
  EXPECT_TRUE(fails_with([&] { cr::pinv(flawed(cr::slice{990})); }, "column 1 holds NaN"));
}

// Two pieces with rows left over; in a sweep, also a GPU's heights and a second round.
TEST(Qr, TakesVeryTallMatricesInPieces) {
  const dtype type = dtype::f32;
  for (const std::int64_t rows : is_sweep() ? cr::dims{2048, 17'001, 200'003} : cr::dims{2051}) {
    const std::int64_t columns = rows > 100'000 ? 11 : 3;
    const host_matrix a = host_matrix::random(rows, columns, type);
    const host_matrix x = host_matrix::random(columns, 2, type, 2);
    const cr::array tall = a.upload(type);
    const auto [Q, R] = cr::qr(tall);
    const host_matrix q(Q);
    EXPECT_TRUE(agree(q.adjoint() * q, {columns, columns, 1}, 4, type));
    EXPECT_TRUE(agree(q.adjoint() * a, host_matrix(R), host_matrix(R).norm() * 4, type));
    EXPECT_TRUE(agree(host_matrix(cr::lstsq(tall, (a * x).upload(type))), x, 4 * x.norm(), type));

    // A batch of right-hand sides for the solution of least norm, which lies in the row space.
    const cr::array sides = cr::broadcast_to(x.upload(type), {2, columns, 2});
    const host_matrix least(cr::qr_factor(cr::transpose(tall)).solve(sides)(1));
    EXPECT_TRUE(agree(a.adjoint() * least, x, 4 * x.norm(), type));
    const host_matrix projected = q * (q.adjoint() * least);
    EXPECT_TRUE(agree(projected, least, least.norm() * 16 / static_cast<double>(rows), type));
  }
}

// Few distinct values give ties, zero pivots and dependent columns.
TEST(Factorisations, AnyMatrixOfSmallIntegers) {
  EXPECT_TRUE(rc::check([] {
    const int size = *rc::gen::inRange(1, 20) + *rc::gen::element(0, 64);
    host_matrix a(size, size);
    for (std::complex<double>& element : a.elements) element = *rc::gen::element(0, 0, 0, 1, -1, 2);
    expect_lu(a, dtype::f32);
    expect_qr(a, dtype::f32);
    RC_ASSERT(!testing::Test::HasFailure());
  }));
}

TEST(Batches, TakeAsManyLaunchesAsOneMatrixAndBroadcast) {
  constexpr std::int64_t count = 50;
  const cr::array a =
      cr::reshape(host_matrix::random(count * 5, 5, dtype::f32).upload(dtype::f32), {count, 5, 5});
  const host_matrix b = host_matrix::random(5, 2, dtype::f32, 2);
  const cr::counters cost = counted([&] { cr::lu_factor{a}; });
  EXPECT_EQ(cost.launches, 1);
  EXPECT_EQ(cost.waits, 1);

  const cr::array sides = b.upload(dtype::f32);
  const cr::array gram = cr::matmul(a, cr::swapaxes(a, 1, 2));
  const cr::array by_lu = cr::solve(a, sides);
  const cr::array by_qr = cr::qr_factor(a).solve(sides);
  const cr::array by_cholesky = cr::cho_factor(gram).solve(sides);
  const cr::array with_first = cr::solve(a(0), a);
  for (std::int64_t index = 0; index < count; ++index) {
    const host_matrix one(a(index));
    EXPECT_TRUE(solves(one, by_lu(index), b));
    EXPECT_TRUE(solves(one, by_qr(index), b));
    EXPECT_TRUE(solves(host_matrix(gram(index)), by_cholesky(index), b));
    EXPECT_TRUE(solves(host_matrix(a(0)), with_first(index), one));
  }
}

TEST(Batches, SmallSystemsAreSolvedInOneLaunch) {
  constexpr std::int64_t count = 67;
  for (const dtype type : matrix_types()) {
    for (const std::int64_t size : is_sweep() ? cr::dims{1, 2, 3, 4, 5} : cr::dims{3}) {
      const auto batch_of = [&](std::int64_t columns) -> cr::array {
        return cr::reshape(host_matrix::random(count * size, columns, type, columns).upload(type),
                           {count, size, columns});
      };
      const cr::array a = batch_of(size);
      const cr::array b = batch_of(7);
      cr::array x;
      EXPECT_EQ(counted([&] { x = cr::solve(a, b); }).launches, 1);
      const cr::array inverses = cr::inv(a);
      const cr::array wide = cr::concatenate({a, b(cr::ellipsis, cr::slice{0, 1})}, 2);
      cr::array right_inverses;
      EXPECT_EQ(counted([&] { right_inverses = cr::pinv(wide); }).launches, 1);
      const cr::array heavy = a + 2 * cr::eye(size, type);
      cr::array by_upper;
      EXPECT_EQ(counted([&] { by_upper = cr::solve_triangular(heavy, b); }).launches, 1);
      const cr::array by_adjoint =
          cr::solve_triangular(heavy, b, {.trans = cr::transposition::adjoint});
      cr::slogdet_result parts;
      EXPECT_EQ(counted([&] { parts = cr::slogdet(a); }).launches, 1);
      for (const std::int64_t index : {0, 1, 63, 64, 66}) {
        const host_matrix one(a(index));
        EXPECT_TRUE(solves(one, x(index), host_matrix(b(index))));
        EXPECT_TRUE(solves(one, inverses(index), {size, size, 1}));
        EXPECT_TRUE(solves(host_matrix(wide(index)), right_inverses(index), {size, size, 1}));
        const host_matrix upper = host_matrix(heavy(index)).upper();
        EXPECT_TRUE(solves(upper, by_upper(index), host_matrix(b(index))));
        EXPECT_TRUE(solves(upper.adjoint(), by_adjoint(index), host_matrix(b(index))));
        const cr::expr ratio =
            parts.sign(index) * cr::exp(parts.logabsdet(index)) / cr::det(a(index));
        EXPECT_TRUE(all_close(cr::abs(ratio - 1) + 1, doubles{1}, 1e-4));
      }
    }
  }
}

// The first shapes are each held by one work-item, and the last by a work-group.
TEST(Batches, SmallFactorsTakeOneLaunch) {
  constexpr std::int64_t count = 67;
  for (const dtype type : matrix_types()) {
    for (const auto& [rows, columns] : {std::pair{4, 3}, {2, 3}, {11, 9}}) {
      const cr::array a = cr::reshape(host_matrix::random(count * rows, columns, type).upload(type),
                                      {count, rows, columns});
      const cr::array gram = cr::matmul(a, cr::conj(cr::swapaxes(a, 1, 2))) + cr::eye(rows, type);
      cr::array lower;
      EXPECT_EQ(counted([&] { lower = cr::cholesky(gram); }).launches, 1);
      for (const bool complete : {false, true}) {
        cr::qr_result factors;
        EXPECT_EQ(counted([&] { factors = cr::qr(a, {.complete = complete}); }).launches, 1);
        for (const std::int64_t index : {0, 63, 66}) {
          const host_matrix one(a(index));
          const host_matrix q(factors.Q(index));
          const host_matrix r(factors.R(index));
          const host_matrix l(lower(index));
          EXPECT_EQ(q.columns, complete ? rows : std::min(rows, columns));
          EXPECT_TRUE(is_orthonormal(q, type));
          EXPECT_TRUE(agree(q * r, one, one.norm(), type) && agree(r.upper(), r, 0, type));
          EXPECT_TRUE(agree(l * l.adjoint(), host_matrix(gram(index)), l.norm() * l.norm(), type));
        }
      }
    }
  }
}

// On a GPU, single work-items stand in for the work-groups of every step.
TEST(Batches, OfVeryManyTinyMatrices) {
  const std::int64_t count = (64L * cr::default_device().info().compute_units) + 3;
  for (const dtype type : matrix_types()) {
    const cr::array a =
        cr::reshape(host_matrix::random(count * 3, 3, type).upload(type), {count, 3, 3}) +
        2 * cr::flip(cr::eye(3, type), 0);
    const host_matrix b = host_matrix::random(3, 2, type, 2);
    const cr::array sides = b.upload(type);
    const cr::array gram = cr::matmul(a, cr::conj(cr::swapaxes(a, 1, 2)));
    const std::vector<cr::array> solutions{cr::lu_factor(a).solve(sides), cr::lstsq(a, sides),
                                           cr::matmul(cr::pinv(a), sides)};
    const cr::array by_cholesky = cr::cho_factor(gram).solve(sides);
    const cr::array determinants = cr::det(a);
    for (const std::int64_t index : {0L, 63L, count - 4, count - 3, count - 1}) {
      for (const cr::array& x : solutions) EXPECT_TRUE(solves(host_matrix(a(index)), x(index), b));
      EXPECT_TRUE(solves(host_matrix(gram(index)), by_cholesky(index), b));
      EXPECT_TRUE(
          all_close(cr::abs(determinants(index) / cr::det(a(index)) - 1) + 1, doubles{1}, 1e-5));
    }
  }
}

TEST(Batches, OfTinySystemsNameTheirFlaws) {
  const auto with_last = [](const doubles& last) {
    doubles elements = random_values(19L * 9);
    elements.append_range(last);
    return upload(elements, {20, 3, 3});
  };
  EXPECT_TRUE(fails_with([&] { cr::inv(with_last({1, 2, 3, 4, 5, 6, 7, 8, 9})); },
                         "singular to working precision at pivot 2 of matrix 19"));
  EXPECT_TRUE(fails_with([&] { cr::inv(with_last({INFINITY, 0, 0, 0, 1, 0, 0, 0, 1})); },
                         "pivot 0 of matrix 19 meets NaN"));
  EXPECT_TRUE(
      fails_with([&] { cr::solve(with_last({0, 1, 0, 0, 0, 1, 1, 0, 0}), upload({1, NAN, 1})); },
                 "right-hand side holds NaN"));
  EXPECT_TRUE(fails_with([&] { cr::det(with_last({1, 0, 0, 0, 1, 0, 0, 0, NAN})); },
                         "pivot 2 of matrix 19 meets NaN"));
  EXPECT_TRUE(fails_with(
      [&] { cr::solve_triangular(with_last({1, 2, 3, 0, 0, 6, 0, 0, 9}), upload({0, 0, 0})); },
      "pivot 1 of matrix 19 is zero"));
  EXPECT_EQ(cr::det(with_last({1, 2, 3, 2, 4, 6, 0, 0, 1}))(19).item<float>(), 0);
  EXPECT_TRUE(fails_with([&] { cr::qr(with_last({1, 0, 0, 0, 1, NAN, 0, 0, 1})); },
                         "column 2 of matrix 19 holds NaN"));
  EXPECT_TRUE(fails_with([&] { cr::svd(with_last({1, 0, 0, 0, 1, 0, 0, INFINITY, 1})); },
                         "column 1 of matrix 19 holds NaN"));
}

TEST(Factorisations, WaitOnceWhateverTheSize) {
  const cr::array a = positive_definite(67, dtype::f32).upload(dtype::f32);
  EXPECT_EQ(counted([&] { cr::lu_factor{a}; }).waits, 1);
  EXPECT_EQ(counted([&] { cr::cholesky(a); }).waits, 1);
  EXPECT_EQ(counted([&] { cr::qr(a); }).waits, 1);
}

TEST(Factorisations, NameTheFlawedPivot) {
  const cr::array dependent = upload({1, 2, 3, 4, 5, 6, 7, 8, 9}, {3, 3});
  const cr::array b = upload({1, 1, 1});
  EXPECT_TRUE(
      fails_with([&] { cr::solve(dependent, b); }, "singular to working precision at pivot 2"));
  EXPECT_TRUE(fails_with([&] { cr::qr_factor{dependent}; },
                         "rank-deficient to working precision at pivot 2"));
  EXPECT_TRUE(fails_with([&] { cr::cholesky(dependent); }, "not positive definite: pivot 1 is"));
  EXPECT_TRUE(fails_with([&] { cr::inv(upload({1, 0, 0, 1, 1, 2, 2, 4}, {2, 2, 2})); },
                         "pivot 1 of matrix 1"));
  EXPECT_TRUE(
      fails_with([&] { cr::solve_triangular(upload({1, 2, 3, 0, 0, 6, 0, 0, 9}, {3, 3}), b); },
                 "singular: pivot 1 is zero"));

  host_matrix spoilt = positive_definite(67, dtype::f32);
  spoilt(66, 40) = NAN;
  const cr::array a = spoilt.upload(dtype::f32);
  EXPECT_TRUE(fails_with([&] { cr::det(a); }, "meets NaN"));
  EXPECT_TRUE(fails_with([&] { cr::cholesky(a); }, "pivot 66 meets NaN"));
  EXPECT_TRUE(fails_with([&] { cr::qr(a); }, "column 40 holds NaN"));
  EXPECT_TRUE(fails_with([&] { cr::solve(upload({1}, {1, 1}), upload({NAN})); },
                         "right-hand side holds NaN"));

  // Bad scaling is not singularity.
  EXPECT_TRUE(all_close(cr::solve(upload({1, 0, 0, 0x1p-90}, {2, 2}), upload({1, 0x1p-90})),
                        doubles{1, 1}));
}

TEST(Factorisations, RefuseBadOperands) {
  const cr::array wide = upload({1, 2, 3, 4, 5, 6}, {2, 3});
  EXPECT_TRUE(fails_with([&] { cr::inv(wide); }, "(2, 3) is not a square matrix's"));
  EXPECT_TRUE(fails_with([&] { cr::qr(wide(0)); }, "(3,) is not a matrix's"));
  EXPECT_TRUE(fails_with([&] { cr::lstsq(wide, wide(0)); }, "the matrix has 2 rows"));
  EXPECT_TRUE(fails_with([&] { cr::qr(cr::zeros({50'000, 50'000})); }, "too large"));
  EXPECT_TRUE(fails_with([&] { cr::compile([](const cr::expr& a) { return cr::qr(a).R; })(wide); },
                         "inside compile"));
}

TEST(Factorisations, PromoteTypes) {
  const cr::array x = cr::solve(cr::from_host({2, 0, 0, 4}, {2, 2}), cr::from_host({1, 1}));
  EXPECT_EQ(x.dtype(), widest_float());
  EXPECT_TRUE(all_close(x, doubles{0.5, 0.25}));
}

TEST(Factorisations, AreAsPreciseAsTheRightSide) {
  SKIP_WITHOUT_F64();
  const host_matrix a = host_matrix::random(7, 7, dtype::c64);
  const host_matrix b = host_matrix::random(7, 1, dtype::c128, 2);
  EXPECT_TRUE(solves(a, cr::solve(a.upload(dtype::c64), b.upload(dtype::c128)), b));
  EXPECT_TRUE(solves(a, cr::lstsq(a.upload(dtype::c64), b.upload(dtype::c128)), b));
}

// Each height of a panel has its own kernel on a GPU.
TEST(Factorisations, SweepOfTallPanels) {
  SKIP_UNLESS_SWEEP();
  for (const dtype type : matrix_types()) {
    for (const std::int64_t rows : {513, 1025, 2049, 4097, 6145, 8193, 16385}) {
      expect_qr(host_matrix::random(rows, 19, type), type);
    }
    const host_matrix a = host_matrix::random(1100, 1100, type);
    const host_matrix b = host_matrix::random(1100, 1, type, 2);
    const host_matrix definite = a + a.adjoint() + host_matrix(1100, 1100, 100);
    EXPECT_TRUE(solves(a, cr::solve(a.upload(type), b.upload(type)), b));
    EXPECT_TRUE(solves(a, cr::qr_factor(a.upload(type)).solve(b.upload(type)), b));
    EXPECT_TRUE(solves(definite, cr::cho_factor(definite.upload(type)).solve(b.upload(type)), b));
  }
}

}  // namespace

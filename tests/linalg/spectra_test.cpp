#include <rapidcheck.h>

#include <algorithm>
#include <cmath>

#include "host_matrix.hpp"

namespace {

using namespace support;
using cr::dtype;

host_matrix column_of(const doubles& values) {
  host_matrix column(std::ssize(values), 1);
  std::ranges::copy(values, column.elements.begin());
  return column;
}

doubles real_parts(const cr::expr& values) {
  doubles parts;
  for (const std::complex<double> z : host_matrix(values).elements) parts.push_back(z.real());
  return parts;
}

// Returns the eigenvalues.
doubles expect_eigh(const host_matrix& a, dtype type) {
  const auto [values, vectors] = cr::eigh(a.upper().adjoint().upload(type));
  const host_matrix v(vectors);
  const doubles w = real_parts(values);
  EXPECT_EQ(values.dtype(), cr::real_type(type));
  EXPECT_TRUE(std::ranges::is_sorted(w));
  EXPECT_TRUE(is_orthonormal(v, type));
  EXPECT_TRUE(agree(v * host_matrix::diagonal(w) * v.adjoint(), a, a.norm(), type));
  return w;
}

// Returns the singular values.
doubles expect_svd(const host_matrix& a, dtype type) {
  const auto [U, S, Vh] = cr::svd(a.upload(type));
  const host_matrix u(U);
  const host_matrix vh(Vh);
  const doubles s = real_parts(S);
  EXPECT_TRUE(std::ranges::is_sorted(s, std::greater()));
  EXPECT_TRUE(s.empty() || s.back() >= 0);
  EXPECT_TRUE(is_orthonormal(u, type));
  EXPECT_TRUE(is_orthonormal(vh.adjoint(), type));
  EXPECT_TRUE(agree(u * host_matrix::diagonal(s) * vh, a, a.norm(), type));
  return s;
}

host_matrix with_singular_values(const doubles& values, std::int64_t rows, dtype type) {
  const host_matrix square = host_matrix::diagonal(values).mixed(type, 1).adjoint();
  return (host_matrix(rows, square.rows, 1) * square).mixed(type, 2);
}

TEST(Eigh, SmallMerge) {
  const host_matrix a = host_matrix::random(49, 49, dtype::f32);
  expect_eigh(a + a.adjoint(), dtype::f32);
}

TEST(Spectra, SmallRotations) {
  const host_matrix a = host_matrix::random(5, 5, dtype::f32);
  expect_eigh(a + a.adjoint(), dtype::f32);
  expect_svd(a, dtype::f32);
}

TEST(Eigh, FindsHardSpectra) {
  for (const dtype type : matrix_types()) {
    for (const std::int64_t size : matrix_sizes({0, 1, 7, 20, 67})) {
      const host_matrix random = host_matrix::random(size, size, type);
      expect_eigh(random + random.adjoint(), type);
      for (doubles values : hard_spectra(size, type)) {
        const host_matrix a = host_matrix::diagonal(values).mixed(type, 1).adjoint().mixed(type, 1);
        std::ranges::sort(values);
        EXPECT_TRUE(agree(column_of(expect_eigh(a, type)), column_of(values), a.norm(), type));
      }
    }
  }
}

// Few distinct values give multiple and zero eigenvalues, and blocks that split. Rows of very
// different sizes make the rotations' squares underflow.
TEST(Spectra, AnyMatrixOfScaledIntegers) {
  EXPECT_TRUE(rc::check([] {
    const int size = *rc::gen::inRange(1, 33);
    host_matrix a(size, size);
    for (std::complex<double>& element : a.elements) element = *rc::gen::element(0, 0, 0, 1, -1, 2);
    doubles scales(size);
    for (double& scale : scales)
      scale = *rc::gen::element(1.0, 1.0, 0x1p-10, 0x1p-20, 0x1p-45, 0.0);
    const host_matrix rows = host_matrix::diagonal(scales);
    expect_eigh(rows * (a + a.adjoint()) * rows, dtype::f32);
    expect_svd(rows * a, dtype::f32);
    expect_svd(a * rows, dtype::f32);
    RC_ASSERT(!testing::Test::HasFailure());
  }));
}

TEST(Eigh, SeparatesGluedWilkinsonMatrices) {
  constexpr std::int64_t size = 105;
  for (const dtype type : matrix_types()) {
    host_matrix a(size, size);
    expect_eigh(a, type);
    expect_eigh({size, size, 0x1p-100}, type);
    for (std::int64_t i = 0; i < size; ++i) {
      a(i, i) = std::abs(static_cast<double>(i % 21) - 10);
      if (i > 0) a(i, i - 1) = a(i - 1, i) = i % 21 == 0 ? std::sqrt(epsilon(type)) : 1;
    }
    const doubles values = expect_eigh(a, type);
    EXPECT_EQ(real_parts(cr::eigvalsh(a.upper().upload(type), {.lower = false})), values);
  }
}

TEST(Svd, FindsHardSpectra) {
  for (const dtype type : matrix_types()) {
    for (const std::int64_t size : matrix_sizes({0, 1, 7, 20, 65})) {
      for (const doubles& values : hard_spectra(size, type)) {
        const host_matrix a = with_singular_values(values, size + 3, type);
        EXPECT_TRUE(agree(column_of(expect_svd(a, type)), column_of(values), a.norm(), type));
      }
      expect_svd(host_matrix::random(size, size + 3, type), type);
    }
  }
}

// Its condition number grows exponentially with its size, and its diagonal does not show that.
TEST(Svd, IsStableOnARandomTriangle) {
  const dtype type = matrix_types().back();
  expect_svd(host_matrix::random(129, 129, type).upper(), type);
}

TEST(Svd, IsStableOnGradedRowsAndColumns) {
  for (const dtype type : matrix_types()) {
    for (const std::int64_t size : matrix_sizes({12, 65})) {
      doubles grades = hard_spectra(size, type)[1];
      const host_matrix random = host_matrix::random(size, size, type);
      for (int turn = 0; turn < 2; ++turn, std::ranges::reverse(grades)) {
        expect_svd(random * host_matrix::diagonal(grades), type);
        expect_svd(host_matrix::diagonal(grades) * random, type);
        expect_svd(host_matrix::diagonal(grades) * random * host_matrix::diagonal(grades), type);
      }
      expect_svd(random.upper(), type);
      expect_svd(random.upper().adjoint(), type);
      expect_svd({size, size}, type);

      // Nearly equal leading columns are what QR without pivoting likes least.
      for (const double power : {0.3, 0.5, 0.7, 0.9}) {
        host_matrix repeated = random;
        for (std::int64_t i = 0; i < size; ++i) {
          for (std::int64_t j = 1; j < size / 2; ++j) {
            repeated(i, j) = random(i, 0) + (std::pow(epsilon(type), power) * random(i, j));
          }
        }
        expect_svd(repeated, type);
      }
    }
  }
}

TEST(Svd, FullMatricesAndValuesAlone) {
  const host_matrix a = host_matrix::random(3, 7, dtype::f32);
  const auto [U, S, Vh] = cr::svd(a.upload(dtype::f32), {.full_matrices = true});
  EXPECT_EQ(Vh.shape(), cr::dims(7, 7));
  EXPECT_TRUE(is_orthonormal(host_matrix(Vh), dtype::f32));
  EXPECT_TRUE(agree(host_matrix(U) * host_matrix::diagonal(real_parts(S)) * host_matrix(3, 7, 1) *
                        host_matrix(Vh),
                    a, a.norm(), dtype::f32));
  EXPECT_EQ(real_parts(cr::svdvals(a.upload(dtype::f32))), real_parts(S));
}

TEST(Svd, GivesRankPseudoInverseAndLeastNorm) {
  for (const dtype type : matrix_types()) {
    const host_matrix a = with_singular_values({3, 2, 1, 0, 0, 0}, 9, type);
    const host_matrix inverse = with_singular_values({1.0 / 3, 0.5, 1, 0, 0, 0}, 9, type).adjoint();
    const host_matrix b = host_matrix::random(9, 2, type);
    const cr::array given = a.upload(type);
    EXPECT_EQ(cr::matrix_rank(given).item<int>(), 3);
    EXPECT_EQ(cr::matrix_rank(given, {.atol = 1.5}).item<int>(), 2);
    EXPECT_TRUE(agree(host_matrix(cr::pinv(given)), inverse, 1, type));
    EXPECT_TRUE(agree(host_matrix(cr::lstsq(given, b.upload(type))), inverse * b, b.norm(), type));
  }
}

TEST(Svd, KeepsValuesWhoseSquaresUnderflow) {
  const cr::array a = host_matrix::diagonal({0x1p-100, -2}).upload(dtype::f32);
  EXPECT_EQ(real_parts(cr::svdvals(a)), (doubles{2, 0x1p-100}));
}

TEST(Svd, GivesRankZeroForNothing) {
  EXPECT_EQ(cr::matrix_rank(cr::zeros({0, 3}, dtype::f32)).item<std::int64_t>(), 0);
  EXPECT_EQ(cr::matrix_rank(upload({1}, {1, 1}), {.atol = 1e300}).item<std::int64_t>(), 0);
  EXPECT_EQ(cr::pinv(cr::zeros({2, 0, 3}, dtype::f32)).shape(), cr::dims(2, 3, 0));
  EXPECT_TRUE(all_close(cr::pinv(cr::zeros({1, 2}, dtype::f32)), doubles{0, 0}));
}

TEST(Spectra, TakeBatches) {
  const cr::array a = upload({2, 1, 1, 2, 0, 0, 0, 0, 100, -100, -100, 100}, {3, 2, 2});
  EXPECT_TRUE(all_close(cr::eigvalsh(a), doubles{1, 3, 0, 0, 0, 200}, 1e-4));
  EXPECT_TRUE(all_close(cr::svdvals(a), doubles{3, 1, 0, 0, 200, 0}, 1e-4));
  EXPECT_THAT(cr::matrix_rank(a).to_host<std::int64_t>(), testing::ElementsAre(2, 0, 1));
}

// Each is held by one work-item. They differ in scale, and in how many sweeps they need.
TEST(Spectra, OfTinyMatricesTakeOneLaunch) {
  constexpr std::int64_t size = 4;
  for (const dtype type : matrix_types()) {
    std::vector<cr::expr> talls;
    std::vector<cr::expr> hermitians;
    for (const double scale : {0.0, 0x1p-100, 1.0, 3.0, 0x1p100}) {
      for (doubles values : hard_spectra(size, type)) {
        for (double& value : values) value *= scale;
        talls.emplace_back(with_singular_values(values, size + 1, type).upload(type));
        hermitians.emplace_back(
            host_matrix::diagonal(values).mixed(type, 1).adjoint().mixed(type, 1).upload(type));
      }
    }
    const cr::array a = cr::stack(talls);
    const cr::array h = cr::stack(hermitians);
    cr::svd_result singular;
    cr::eigh_result eigen;
    EXPECT_EQ(counted([&] { singular = cr::svd(a); }).launches, is_complex(type) ? 2 : 1);
    EXPECT_EQ(counted([&] { eigen = cr::eigh(h); }).launches, 1);
    for (std::int64_t index = 0; index < a.shape()[0]; ++index) {
      const host_matrix tall(a(index));
      const host_matrix u(singular.U(index));
      const host_matrix v(eigen.eigenvectors(index));
      const doubles s = real_parts(singular.S(index));
      const doubles w = real_parts(eigen.eigenvalues(index));
      EXPECT_TRUE(std::ranges::is_sorted(s, std::greater()) && std::ranges::is_sorted(w));
      EXPECT_TRUE(is_orthonormal(u, type) && is_orthonormal(v, type));
      EXPECT_TRUE(agree(u * host_matrix::diagonal(s) * host_matrix(singular.Vh(index)), tall,
                        tall.norm(), type));
      EXPECT_TRUE(agree(v * host_matrix::diagonal(w) * v.adjoint(), host_matrix(h(index)),
                        tall.norm(), type));
    }
  }
}

TEST(Svd, TakesABatchOfLargerMatrices) {
  for (const std::int64_t size : {35, 65}) {
    const host_matrix a = host_matrix::random(2 * size, size, dtype::f32);
    const cr::array both = cr::reshape(a.upload(dtype::f32), {2, size, size});
    const cr::array values = cr::svdvals(both);
    for (const int index : {0, 1})
      EXPECT_TRUE(all_close(values(index), real_parts(cr::svdvals(both(index))), 1e-5));
  }
}

TEST(Svd, TakesABatchOfVeryTallMatrices) {
  constexpr std::int64_t rows = 2051;
  const host_matrix a = host_matrix::random(2 * rows, 3, dtype::f32);
  const cr::array both = cr::reshape(a.upload(dtype::f32), {2, rows, 3});
  const auto [U, S, Vh] = cr::svd(both);
  for (const int index : {0, 1}) {
    const host_matrix u(U(index));
    const host_matrix scaled = host_matrix::diagonal(real_parts(S(index))) * host_matrix(Vh(index));
    EXPECT_TRUE(agree(u.adjoint() * u, {3, 3, 1}, 4, dtype::f32));
    EXPECT_TRUE(
        agree(u.adjoint() * host_matrix(both(index)), scaled, 4 * scaled.norm(), dtype::f32));
  }
}

TEST(Spectra, RefuseBadOperands) {
  const cr::array a = upload({1, 0, INFINITY, 1}, {2, 2});
  EXPECT_TRUE(fails_with([&] { cr::eigh(a); }, "eigh: column 0 holds NaN or infinity"));
  EXPECT_TRUE(fails_with([&] { cr::svd(a); }, "svd: column 0 holds NaN or infinity"));
  EXPECT_TRUE(
      fails_with([&] { cr::pinv(upload({1}, {1, 1}), {.rtol = -1}); }, "must not be negative"));
}

}  // namespace

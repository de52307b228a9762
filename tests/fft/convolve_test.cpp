#include "claret/convolve.hpp"

#include "claret/solve.hpp"
#include "claret/structured.hpp"
#include "fft/reference.hpp"

namespace {

using cr::dtype;
using reference::matches;
using reference::number;
using reference::values;
using support::fails_with;
using enum cr::convolve_mode;

// The part `shape` of the full convolution of two matrices from `first` on, by its definition.
values direct(const values& a, const values& v, const cr::dims& first, const cr::dims& shape) {
  values result{shape, std::vector<number>(shape.product()), cr::promote_types(a.type, v.type)};
  for (std::int64_t i = 0; i < a.shape.product(); ++i) {
    for (std::int64_t j = 0; j < v.shape.product(); ++j) {
      const std::int64_t row = (i / a.shape[1]) + (j / v.shape[1]) - first[0];
      const std::int64_t column = (i % a.shape[1]) + (j % v.shape[1]) - first[1];
      if (row < 0 || row >= shape[0] || column < 0 || column >= shape[1]) continue;
      result.elements[(row * shape[1]) + column] += a.elements[i] * v.elements[j];
    }
  }
  return result;
}

values reversed_conjugate(values v) {
  std::ranges::reverse(v.elements);
  for (number& z : v.elements) z = std::conj(z);
  return v;
}

TEST(Convolve, ModesFollowNumPy) {
  const values a = values::random({1, 13}, dtype::f32);
  const values v = values::random({1, 4}, dtype::f32, 2);
  const cr::array x = a.upload();
  const cr::array taps = v.upload();
  EXPECT_TRUE(matches(cr::convolve(x, taps), direct(a, v, {0, 0}, {1, 16})));
  EXPECT_TRUE(matches(cr::convolve(taps, x, same), direct(a, v, {0, 1}, {1, 13})));
  EXPECT_TRUE(matches(cr::correlate(x, taps), direct(a, reversed_conjugate(v), {0, 3}, {1, 10})));
  EXPECT_TRUE(
      matches(cr::correlate(taps, x, same), direct(v, reversed_conjugate(a), {0, 2}, {1, 13})));
  EXPECT_EQ(support::launches_for(cr::convolve(x, taps)), 2);
}

TEST(Convolve, LongRowsGoInBlocks) {
  const values a = values::random({2, 9001}, dtype::f32);
  const values v = values::random({1, 20}, dtype::f32, 2);
  EXPECT_TRUE(
      matches(cr::convolve(a.upload(), v.upload()(0), same), direct(a, v, {0, 9}, a.shape)));
}

TEST(Convolve, FewTapsAreSummedInOneKernel) {
  const values a = values::random({31, 137}, dtype::f32);
  const values row = values::random({1, 4}, dtype::f32, 2);
  const values patch = values::random({2, 3}, dtype::f32, 3);
  const cr::array x = a.upload();
  const cr::expr planes = cr::convolve2d(x, patch.upload());
  EXPECT_TRUE(matches(cr::convolve(x, row.upload(), same), direct(a, row, {0, 1}, a.shape)));
  EXPECT_TRUE(matches(cr::convolve(row.upload(), x, valid), direct(a, row, {0, 3}, {31, 134})));
  EXPECT_TRUE(matches(planes, direct(a, patch, {0, 0}, {32, 139})));
  EXPECT_EQ(support::launches_for(cr::convolve(x, row.upload(), same)), 1);
  EXPECT_EQ(support::launches_for(planes), 1);
  const values turned = values::random({2, 3}, dtype::c64, 4);
  EXPECT_TRUE(
      matches(cr::convolve2d(x, turned.upload(), same), direct(a, turned, {0, 1}, a.shape)));
}

TEST(Convolve, PlanesFollowSciPy) {
  const values a = values::random({5, 6}, dtype::c64);
  const values v = values::random({2, 3}, dtype::c64, 2);
  EXPECT_TRUE(matches(cr::correlate2d(a.upload(), v.upload(), same),
                      direct(a, reversed_conjugate(v), {1, 1}, a.shape)));
  EXPECT_EQ(cr::convolve2d(a.upload(), v.upload()).shape(), cr::dims(6, 8));
  EXPECT_EQ(cr::convolve2d(v.upload(), a.upload(), valid).shape(), cr::dims(4, 4));
}

TEST(Convolve, RefusesBadShapes) {
  const cr::expr a = cr::ones({2, 5});
  EXPECT_TRUE(fails_with([&] { cr::convolve(a, cr::ones({0})); }, "convolve: the shape (0,)"));
  EXPECT_TRUE(fails_with([&] { cr::correlate(a, cr::ones({3, 2})); }, "do not broadcast"));
  EXPECT_TRUE(fails_with([&] { cr::convolve2d(a, cr::ones({3})); }, "last two axes"));
  EXPECT_TRUE(fails_with([&] { cr::convolve2d(a, cr::ones({3, 3}), valid); }, "must fit inside"));
}

// Compares products with the operator and with its adjoint to those of the matrix of `element`.
void expect_matrix(const cr::linear_operator& matrix,
                   const std::function<number(int, int)>& element) {
  const values x = values::random({matrix.shape()[1]}, dtype::c64, 7);
  const values y = values::random({matrix.shape()[0]}, dtype::c64, 8);
  values product = y * 0;
  values adjoint_product = x * 0;
  for (int i = 0; i < y.shape[0]; ++i) {
    for (int j = 0; j < x.shape[0]; ++j) {
      product.elements[i] += element(i, j) * x.elements[j];
      adjoint_product.elements[j] += std::conj(element(i, j)) * y.elements[i];
    }
  }
  EXPECT_TRUE(matches(matrix(x.upload()), product));
  EXPECT_TRUE(matches(matrix.adjoint()(y.upload()), adjoint_product));
}

TEST(Structured, ProductsEqualThoseOfTheMatrices) {
  const values column = values::random({5}, dtype::c64);
  const values row = values::random({4}, dtype::c64, 2);
  const std::vector<number>& c = column.elements;
  const std::vector<number>& r = row.elements;
  expect_matrix(cr::circulant(column.upload()), [&](int i, int j) { return c[(i - j + 5) % 5]; });
  expect_matrix(cr::toeplitz(column.upload(), row.upload()),
                [&](int i, int j) { return i >= j ? c[i - j] : r[j - i]; });
  expect_matrix(cr::hankel(column.upload(), row.upload()),
                [&](int i, int j) { return i + j < 5 ? c[i + j] : r[i + j - 4]; });
  expect_matrix(cr::vandermonde(column.upload(), 3),
                [&](int i, int j) { return std::pow(c[i], j); });
  EXPECT_TRUE(fails_with([] { cr::toeplitz(cr::ones({2, 2})); }, "toeplitz: the shape (2, 2)"));
}

TEST(Structured, SolvesACirculantSystemOfPrimeOrder) {
  constexpr int n = 37;
  std::vector<float> column(n);
  column[0] = 3;
  column[1] = column[n - 1] = -1;
  const support::doubles x = support::random_values(n);
  support::doubles b(n);
  for (int i = 0; i < n; ++i) b[i] = (3 * x[i]) - x[(i + 1) % n] - x[(i + n - 1) % n];
  const cr::linear_operator matrix = cr::circulant(cr::from_host(column));
  EXPECT_EQ(support::launches_for(matrix(support::upload(x))), 1);
  const cr::solve_result solved =
      cr::solve(matrix, support::upload(b), {.method = cr::solve_method::cg});
  EXPECT_TRUE(support::all_close(solved.x, x, 1e-4));
}

}  // namespace

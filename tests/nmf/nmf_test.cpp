#include "claret/nmf.hpp"

#include <algorithm>
#include <cmath>

#include "claret/sparse.hpp"
#include "support/support.hpp"

namespace {

using support::all_close;
using support::doubles;
using support::download;
using support::fails_with;
using support::upload;

// One shape for most tests, so that they share their kernels.
constexpr int rows = 37;
constexpr int columns = 23;
constexpr int rank = 5;

struct matrix {
  int height;
  int width;
  doubles values = doubles(static_cast<std::size_t>(height) * width);

  double& operator()(int i, int j) { return values[(i * width) + j]; }
  double operator()(int i, int j) const { return values[(i * width) + j]; }
  cr::array on_device() const { return upload(values, {height, width}); }

  matrix transposed() const {
    matrix result{width, height};
    for (int i = 0; i < height * width; ++i) result(i % width, i / width) = values[i];
    return result;
  }

  matrix operator*(const matrix& other) const {
    matrix result{height, other.width};
    for (int i = 0; i < height; ++i) {
      for (int j = 0; j < other.width; ++j) {
        for (int k = 0; k < width; ++k) result(i, j) += (*this)(i, k) * other(k, j);
      }
    }
    return result;
  }
};

matrix random_matrix(int height, int width, unsigned seed) {
  return {height, width, support::random_values(std::int64_t{height} * width, seed, 0.05, 1)};
}

matrix model_of(const cr::nmf_result& result) {
  return matrix{rows, rank, download(result.w)} * matrix{rank, columns, download(result.h)};
}

double error_of(cr::nmf_loss loss, const matrix& v, const matrix& model) {
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < v.values.size(); ++i) {
    const double x = v.values[i];
    const double y = model.values[i];
    if (loss == cr::nmf_loss::frobenius) {
      error += (x - y) * (x - y);
      size += x * x;
    } else {
      error += (x > 0 ? x * std::log(x / y) : 0) - x + y;
      size += x;
    }
  }
  return loss == cr::nmf_loss::frobenius ? std::sqrt(error / size) : error / size;
}

// The textbook update of W, one element at a time.
matrix updated(const cr::nmf_options& how, const matrix& v, matrix w, const matrix& h) {
  matrix model = w * h;
  for (int c = 0; c < rank; ++c) {
    const bool is_hals = how.method == cr::nmf_method::hals;
    if (is_hals) model = w * h;
    for (int i = 0; i < w.height; ++i) {
      double above = 0;
      double below = 0;
      for (int j = 0; j < h.width; ++j) {
        if (is_hals) {
          above += (v(i, j) - model(i, j)) * h(c, j);
          below += h(c, j) * h(c, j);
        } else if (how.loss == cr::nmf_loss::frobenius) {
          above += v(i, j) * h(c, j);
          below += model(i, j) * h(c, j);
        } else {
          above += v(i, j) / model(i, j) * h(c, j);
          below += h(c, j);
        }
      }
      w(i, c) = is_hals ? std::max(w(i, c) + (above / below), 0.0) : w(i, c) * above / below;
    }
  }
  return w;
}

std::vector<cr::nmf_options> algorithms() {
  return {{.method = cr::nmf_method::multiplicative},
          {.method = cr::nmf_method::hals},
          {.loss = cr::nmf_loss::kullback_leibler}};
}

TEST(Nmf, SmallStepsAreThoseOfTheTextbook) {
  const matrix v = random_matrix(rows, columns, 1);
  for (cr::nmf_options how : algorithms()) {
    matrix w = random_matrix(rows, rank, 2);
    matrix h = random_matrix(rank, columns, 3);
    for (double& entry : h.values) entry /= 4;
    how.w0 = w.on_device();
    how.h0 = h.on_device();
    how.max_iterations = 2;
    const cr::nmf_result result = cr::nmf(v.on_device(), rank, how);
    doubles errors{error_of(how.loss, v, w * h)};
    for (int step = 0; step < 2; ++step) {
      w = updated(how, v, w, h);
      h = updated(how, v.transposed(), h.transposed(), w.transposed()).transposed();
      errors.push_back(error_of(how.loss, v, w * h));
    }
    EXPECT_TRUE(all_close(result.w, w.values, 1e-4));
    EXPECT_TRUE(all_close(result.h, h.values, 1e-4));
    EXPECT_THAT(result.history, testing::Pointwise(testing::DoubleNear(1e-5), errors));
    EXPECT_FALSE(result.converged);
  }
}

TEST(Nmf, ZeroRowsAndColumnsStayZero) {
  matrix v = random_matrix(rows, columns, 1);
  for (int j = 0; j < columns; ++j) v(3, j) = 0;
  for (int i = 0; i < rows; ++i) v(i, 7) = 0;
  for (cr::nmf_options how : algorithms()) {
    how.max_iterations = 50;
    const cr::nmf_result result = cr::nmf(v.on_device(), rank, how);
    const matrix model = model_of(result);
    EXPECT_THAT(model.values, testing::Each(testing::Ge(0)));
    EXPECT_NEAR(model(3, 0) + model(0, 7), 0, 1e-6);
    EXPECT_NEAR(result.error, error_of(how.loss, v, model), 1e-5);

    const cr::nmf_result nothing = cr::nmf(matrix{rows, columns}.on_device(), rank, how);
    EXPECT_THAT(model_of(nothing).values, testing::Each(0));
    EXPECT_EQ(nothing.error, 0);
  }
}

TEST(Nmf, StopsAtTheToleranceAndRepeatsForASeed) {
  const cr::array v = random_matrix(rows, columns, 1).on_device();
  const cr::nmf_result first = cr::nmf(v, rank, {.tolerance = 1e-3, .seed = 4});
  ASSERT_TRUE(first.converged);
  EXPECT_EQ(first.method, cr::nmf_method::hals);
  ASSERT_EQ(std::ssize(first.history), first.iterations + 1);
  EXPECT_LE(1 - (first.history.end()[-2] / first.history.end()[-12]), 1e-3);
  EXPECT_GT(1 - (first.history.end()[-12] / first.history.end()[-22]), 1e-3);
  EXPECT_TRUE(all_close(cr::nmf(v, rank, {.tolerance = 1e-3, .seed = 4}).w, download(first.w)));
  EXPECT_FALSE(all_close(cr::nmf(v, rank, {.tolerance = 1e-3, .seed = 5}).w, download(first.w)));

  const cr::nmf_result endless =
      cr::nmf(v, rank, {.tolerance = 0, .max_iterations = 1005, .seed = 4});
  ASSERT_EQ(endless.history.size(), 1006);
  EXPECT_NEAR(endless.history[first.iterations], first.error, 1e-6);
  EXPECT_LE(endless.error, first.error);
}

TEST(Nmf, TheScaleOfTheDataDoesNotMatter) {
  const matrix usual = random_matrix(rows, columns, 1);
  const double expected = cr::nmf(usual.on_device(), rank, {.max_iterations = 20}).error;
  for (const double scale : {0x1p100, 0x1p-100}) {
    matrix v = usual;
    for (double& entry : v.values) entry *= scale;
    const cr::nmf_result result = cr::nmf(v.on_device(), rank, {.max_iterations = 20});
    EXPECT_NEAR(error_of(cr::nmf_loss::frobenius, v, model_of(result)), expected, 1e-4);
  }
}

// A GPU takes the Gram matrices along in its products with a V of this size.
TEST(Nmf, TheErrorOfALargerMatrixIsTrue) {
  const matrix v = random_matrix(301, 260, 1);
  const cr::nmf_result result = cr::nmf(v.on_device(), rank, {.max_iterations = 3});
  const matrix model =
      matrix{301, rank, download(result.w)} * matrix{rank, 260, download(result.h)};
  EXPECT_NEAR(result.error, error_of(cr::nmf_loss::frobenius, v, model), 1e-5);
  EXPECT_TRUE(std::ranges::is_sorted(result.history, std::greater()));
  EXPECT_LT(result.error, 0.5);
}

TEST(Nmf, ASparseMatrixGivesTheFactorsOfItsDenseForm) {
  matrix v = random_matrix(rows, columns, 1);
  for (double& entry : v.values) entry = entry > 0.7 ? entry : 0;
  const auto sparse = cr::sparse_matrix::from_dense(v.on_device());
  for (cr::nmf_options how : algorithms()) {
    if (how.method == cr::nmf_method::multiplicative) continue;
    how.max_iterations = 3;
    const cr::nmf_result dense = cr::nmf(v.on_device(), rank, how);
    const cr::nmf_result result = cr::nmf(sparse, rank, how);
    EXPECT_TRUE(all_close(result.w, download(dense.w), 1e-4));
    EXPECT_TRUE(all_close(result.h, download(dense.h), 1e-4));
    EXPECT_NEAR(result.error, dense.error, 1e-5);
  }
}

TEST(Nmf, RefusesBadInputByName) {
  for (const double bad : {-0.5, double(NAN), double(INFINITY)}) {
    matrix v = random_matrix(rows, columns, 1);
    v(11, 4) = v(30, 2) = bad;
    EXPECT_TRUE(fails_with([&] { cr::nmf(v.on_device(), rank); }, "row 11, column 4"));
  }
  const cr::array v = random_matrix(rows, columns, 1).on_device();
  EXPECT_TRUE(fails_with([&] { cr::nmf(v, 0); }, "rank is 0"));
  EXPECT_TRUE(fails_with([&] { cr::nmf(v(0), 1); }, "must be a matrix"));
  EXPECT_TRUE(fails_with([&] { cr::nmf(v, rank, {.w0 = v}); }, "w0 must have the shape (37, 5)"));
  EXPECT_TRUE(fails_with([&] { cr::nmf(v, rank, {.tolerance = NAN}); }, "tolerance"));
  EXPECT_TRUE(fails_with(
      [&] {
        cr::nmf(v, rank, {.loss = cr::nmf_loss::kullback_leibler, .method = cr::nmf_method::hals});
      },
      "Frobenius loss only"));
}

}  // namespace

#include <cmath>
#include <numeric>

#include "support/support.hpp"

namespace {

using namespace support;

// The elements of a row-major array, sorted into one list for each result of a reduction.
std::vector<doubles> lists_of(const doubles& values, const cr::dims& shape, const cr::dims& axes) {
  std::int64_t results = shape.product();
  for (const std::int64_t axis : axes) results /= shape[axis];
  std::vector<doubles> lists(results);
  for (std::int64_t i = 0; i < std::ssize(values); ++i) {
    std::int64_t place = 0;
    for (int axis = 0; axis < shape.size(); ++axis) {
      if (std::ranges::contains(axes, axis)) continue;
      place = (place * shape[axis]) + (i / shape.product(axis + 1) % shape[axis]);
    }
    lists[place].push_back(values[i]);
  }
  return lists;
}

doubles each(const std::vector<doubles>& lists,
             const std::function<double(const doubles&)>& reduce) {
  doubles results;
  for (const doubles& list : lists) results.push_back(reduce(list));
  return results;
}

double total(const doubles& list) { return std::reduce(list.begin(), list.end()); }
double average(const doubles& list) { return total(list) / static_cast<double>(list.size()); }
double largest(const doubles& list) { return std::ranges::max(list); }
double first_largest(const doubles& list) {
  return static_cast<double>(std::ranges::max_element(list) - list.begin());
}

double variance(const doubles& list) {
  doubles squares;
  const double middle = average(list);
  for (const double v : list) squares.push_back((v - middle) * (v - middle));
  return average(squares);
}

void expect_sums(const cr::dims& shape, const cr::dims& axes) {
  const doubles values = random_values(shape.product(), 1, 0, 1);
  EXPECT_TRUE(all_close(cr::sum(upload(values, shape), axes),
                        each(lists_of(values, shape, axes), total), 5e-7))
      << shape << " over " << axes;
}

TEST(Reduce, SmallRowsAndColumns) {
  expect_sums({5, 3}, {1});
  expect_sums({3, 260}, {1});
  expect_sums({67, 12}, {0});
  expect_sums({2, 33, 5}, {1});
}

TEST(Reduce, LongAxesAreSplit) {
  expect_sums({2, 300007}, {1});
  expect_sums({100003, 3}, {0});
  expect_sums({1031, 1028}, {0});
}

TEST(Reduce, TotalsOfManyGroupsReachTheNextKernel) {
  const std::int64_t size = 3'000'017;
  const doubles values = random_values(size, 1, 0, 1);
  const cr::array x = upload(values, {size});
  const double middle = average(values);
  doubles centred;
  for (const double v : values) centred.push_back(1 + v - middle);
  EXPECT_TRUE(all_close(1 + x - cr::mean(x), centred, 5e-7));
}

TEST(Reduce, FewColumnsAndShortRows) {
  expect_sums({3, 1003, 7}, {1});
  expect_sums({1003, 11}, {0});
  expect_sums({1003, 7}, {1});
  expect_sums({1003, 11}, {1});
}

TEST(Reduce, AnySetOfAxes) {
  expect_sums({4, 3, 5, 6}, {0, 2});
  expect_sums({4, 3, 5, 6}, {0, 2, 3});
  expect_sums({4, 1, 5}, {1});
  const cr::array a = upload(doubles(24), {2, 3, 4});
  EXPECT_EQ(cr::sum(a, {0, -1}, true).shape(), cr::dims(1, 3, 1));
  EXPECT_EQ(cr::sum(a, {}, true).shape(), cr::dims(1, 1, 1));
  EXPECT_TRUE(fails_with([&] { cr::sum(a, 3); }, "sum: the shape (2, 3, 4) has no axis 3"));
  EXPECT_TRUE(fails_with([&] { cr::sum(a, {1, -2}); }, "named twice"));
}

TEST(Reduce, FollowsAPermutedOperand) {
  const doubles values = random_values(4L * 5 * 6);
  const cr::expr turned = cr::transpose(upload(values, {4, 5, 6}), {2, 0, 1});
  EXPECT_TRUE(all_close(cr::transpose(cr::max(turned, 2)),
                        each(lists_of(values, {4, 5, 6}, {1}), largest)));
  const doubles more = random_values(181L * 191, 1, 0, 1);
  EXPECT_TRUE(all_close(cr::sum(2 * cr::transpose(upload(more, {181, 191}))),
                        doubles{2 * total(more)}, 5e-7));
}

TEST(Reduce, StatisticsOfTheSameRowsShareAKernel) {
  const doubles values = random_values(7L * 132, 2, 1000, 1001);
  const std::vector<doubles> rows = lists_of(values, {7, 132}, {1});
  const cr::array a = upload(values, {7, 132});
  std::vector<cr::array> results;
  EXPECT_EQ(counted([&] {
              results = cr::eval(std::vector{cr::mean(a, 1), cr::var(a, 1), cr::argmax(a, 1)});
            }).launches,
            1);
  EXPECT_TRUE(all_close(results[0], each(rows, average), 3e-7));
  EXPECT_TRUE(all_close(results[1], each(rows, variance), 1e-6));
  EXPECT_TRUE(all_close(results[2], each(rows, first_largest)));
}

TEST(Reduce, NanWinsAndTiesGoToTheFirst) {
  const cr::array a = upload({2, 7, 7, 1, 5, NAN, 9, NAN}, {2, 4});
  const auto [most, least, where_most, where_least] =
      cr::eval(cr::max(a, 1), cr::min(a, 1), cr::argmax(a, 1), cr::argmin(a, 1));
  EXPECT_TRUE(all_close(most, doubles{7, NAN}));
  EXPECT_TRUE(all_close(least, doubles{1, NAN}));
  EXPECT_THAT(where_most.to_host<std::int64_t>(), testing::ElementsAre(1, 1));
  EXPECT_THAT(where_least.to_host<std::int64_t>(), testing::ElementsAre(3, 1));
  EXPECT_EQ(cr::argmax(a).item<int>(), 5);
  const auto [down_most, down_least] = cr::eval(cr::argmax(a, 0), cr::argmin(a, 0));
  EXPECT_THAT(down_most.to_host<std::int64_t>(), testing::ElementsAre(1, 1, 1, 1));
  EXPECT_THAT(down_least.to_host<std::int64_t>(), testing::ElementsAre(0, 1, 0, 1));
}

TEST(Reduce, PlacesOfNegativeNumbersAndOfTheTwoZeros) {
  const cr::array a = upload({-0.0, 0, -3, 0, -0.0, 4, -0.0, 0, -5}, {3, 3});
  const cr::expr whole = cr::astype(a, cr::dtype::i16);
  for (const cr::array& most : cr::eval(std::vector{cr::argmax(a, 0), cr::argmax(whole, 0)}))
    EXPECT_TRUE(all_close(most, doubles{0, 0, 1}));
  for (const cr::array& least : cr::eval(std::vector{cr::argmin(a, 0), cr::argmin(whole, 0)}))
    EXPECT_TRUE(all_close(least, doubles{0, 0, 2}));
}

TEST(Reduce, TypesFollowNumpy) {
  const cr::array bytes = cr::from_host(std::vector<std::int8_t>{100, 100, -128, 0, 3, 4}, {2, 3});
  const auto [sums, products, least, some, every] =
      cr::eval(cr::sum(bytes, 1), cr::prod(bytes, 1), cr::min(bytes, 1), cr::any(bytes < 0, 1),
               cr::all(bytes, 1));
  EXPECT_EQ(sums.dtype(), cr::dtype::i64);
  EXPECT_THAT(sums.to_host<std::int64_t>(), testing::ElementsAre(72, 7));
  EXPECT_THAT(products.to_host<std::int64_t>(), testing::ElementsAre(-1280000, 0));
  EXPECT_THAT(least.to_host<std::int8_t>(), testing::ElementsAre(-128, 0));
  EXPECT_THAT(some.to_host<bool>(), testing::ElementsAre(true, false));
  EXPECT_THAT(every.to_host<bool>(), testing::ElementsAre(true, false));

  // 60000 is an f16, but the sum on the way to the mean is not.
  const cr::expr halves = cr::mean(cr::full({5000}, 60000, cr::dtype::f16));
  EXPECT_EQ(halves.dtype(), cr::dtype::f16);
  EXPECT_EQ(halves.item<float>(), 60000);
}

TEST(Reduce, ComplexColumns) {
  const cr::expr z = cr::complex(upload({1, 2, 3, 4}, {2, 2}), upload({0, 1, 1, 0}, {2, 2}));
  EXPECT_TRUE(all_close(cr::prod(z, 0), complexes{{3, 1}, {8, 4}}, 0));
  EXPECT_TRUE(all_close(cr::std(z, 1, {.ddof = 1}), doubles{1, 1}, 1e-6));
}

TEST(Reduce, EmptyAxes) {
  const cr::array none = upload({}, {2, 0});
  EXPECT_TRUE(all_close(cr::sum(none, 1), doubles{0, 0}));
  EXPECT_TRUE(all_close(cr::prod(none, 1), doubles{1, 1}));
  EXPECT_TRUE(cr::all(none).item<bool>());
  EXPECT_EQ(cr::max(none, 0).shape(), cr::dims(0));
  EXPECT_EQ(cr::softmax(none).shape(), cr::dims(2, 0));
  EXPECT_TRUE(fails_with([&] { cr::max(none, 1); }, "max: the shape (2, 0) has no elements"));
}

TEST(Norm, OrdersFollowNumpy) {
  const cr::array a = upload({1, -2, 3, -4}, {2, 2});
  const auto [one, infinity, all, rows, cubic] =
      cr::eval(cr::norm(a, 1), cr::norm(a, INFINITY), cr::norm(a, cr::frobenius), cr::norm(a, 2, 1),
               cr::norm(a(1), 3));
  EXPECT_EQ(one.item<float>(), 6);
  EXPECT_EQ(infinity.item<float>(), 7);
  EXPECT_NEAR(all.item<double>(), std::sqrt(30), 1e-6);
  EXPECT_TRUE(all_close(rows, doubles{std::sqrt(5), 5}, 1e-6));
  EXPECT_NEAR(cubic.item<double>(), std::cbrt(91), 1e-5);
  EXPECT_TRUE(fails_with([&] { cr::norm(a, 2); }, "a matrix takes the orders"));
}

doubles softmax_rows(const std::vector<doubles>& rows) {
  doubles results;
  for (doubles row : rows) {
    const double shift = largest(row);
    for (double& v : row) v = std::exp(v - shift);
    const double scale = total(row);
    for (const double v : row) results.push_back(v / scale);
  }
  return results;
}

void expect_softmax(const cr::dims& shape) {
  const doubles values = random_values(shape.product(), 3, 995, 1005);
  const cr::array a = upload(values, shape);
  EXPECT_EQ(launches_for(cr::softmax(a)), 1);
  const cr::array result = cr::softmax(a);
  doubles scaled = softmax_rows(lists_of(values, shape, {1}));
  for (double& v : scaled) v *= static_cast<double>(shape[1]);
  EXPECT_TRUE(all_close(result * shape[1], scaled, 2e-6)) << shape;
}

TEST(RowStages, SmallSoftmax) { expect_softmax({3, 37}); }

TEST(RowStages, SoftmaxIsOneKernelAtAnyLength) {
  for (const cr::dims& shape : {cr::dims{301, 2}, {1, 1000}, {9, 4096}, {2, 50001}})
    expect_softmax(shape);
}

TEST(RowStages, WrittenFromPartsTheyAreOneKernelToo) {
  const doubles values = random_values(6L * 40, 4, -3, 3);
  const std::vector<doubles> rows = lists_of(values, {6, 40}, {1});
  const cr::array a = upload(values, {6, 40});
  const cr::array gain = upload(doubles(40, 2.0));

  const cr::expr e = cr::exp(a - cr::max(a, 1, true));
  EXPECT_EQ(launches_for(e / cr::sum(e, 1, true)), 1);
  EXPECT_TRUE(all_close(e / cr::sum(e, 1, true), softmax_rows(rows), 1e-6));

  doubles normalised;
  for (const doubles& row : rows) {
    for (const double v : row)
      normalised.push_back((2 * (v - average(row)) / std::sqrt(variance(row) + 1e-5)) + 1);
  }
  const cr::expr by_hand =
      (a - cr::mean(a, 1, true)) / cr::sqrt(cr::var(a, 1, {.keepdims = true}) + 1e-5);
  for (const cr::expr& layer : {by_hand * gain + 1, cr::layer_norm(a) * gain + 1}) {
    EXPECT_EQ(launches_for(layer), 1);
    EXPECT_TRUE(all_close(layer, normalised, 1e-6));
  }
}

TEST(RowStages, LogsumexpHandlesInfinities) {
  const cr::array a = upload({1000, 1000, -INFINITY, -INFINITY, INFINITY, 0}, {3, 2});
  EXPECT_EQ(launches_for(cr::logsumexp(a, 1)), 1);
  EXPECT_TRUE(
      all_close(cr::logsumexp(a, 1), doubles{1000 + std::log(2), -INFINITY, INFINITY}, 1e-7));
  EXPECT_TRUE(all_close(cr::log_softmax(a(0)), doubles(2, -std::log(2)), 1e-6));
}

TEST(RowStages, UpdateInPlace) {
  const doubles values = random_values(50L * 64);
  cr::array a = upload(values, {50, 64});
  a = cr::softmax(a);
  EXPECT_TRUE(all_close(a, softmax_rows(lists_of(values, {50, 64}, {1})), 1e-7));
}

}  // namespace

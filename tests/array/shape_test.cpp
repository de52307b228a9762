#include <cmath>

#include "array/types.hpp"

// The expected values are NumPy's.
namespace {

using namespace support;
using enum cr::dtype;

cr::array matrix() { return upload({1, 2, 3, 4, 5, 6}, {2, 3}); }

TEST(Shape, ViewsOfAnArrayLaunchNothing) {
  const cr::array a = upload(doubles(24), {2, 1, 3, 4});
  const auto expect_view = [](const cr::expr& view, const cr::dims& shape) {
    EXPECT_EQ(view.shape(), shape);
    EXPECT_EQ(launches_for(view), 0);
  };
  expect_view(cr::ravel(a), {24});
  expect_view(cr::squeeze(a), {2, 3, 4});
  expect_view(cr::squeeze(a, -3), {2, 3, 4});
  expect_view(cr::expand_dims(a, {0, -1}), {1, 2, 1, 3, 4, 1});
  expect_view(cr::swapaxes(a, 0, -1), {4, 1, 3, 2});
  expect_view(cr::moveaxis(a, 0, -1), {1, 3, 4, 2});
  expect_view(cr::flip(a), {2, 1, 3, 4});
  expect_view(cr::diagonal(a, 1, 2, 3), {2, 1, 3});
  expect_view(cr::diagonal(a, 9, 2, 3), {2, 1, 0});
  expect_view(cr::split(a, 2, -1)[1], {2, 1, 3, 2});
}

TEST(Shape, SmallRearrangements) {
  const cr::array a = matrix();
  batch cases;
  cases.expect(cr::flip(a + 0), {2, 3}, {6, 5, 4, 3, 2, 1});
  cases.expect(cr::flip(a, 1) + 0, {2, 3}, {3, 2, 1, 6, 5, 4});
  cases.expect(cr::tril(a), {2, 3}, {1, 0, 0, 4, 5, 0});
  cases.expect(cr::triu(a, 1), {2, 3}, {0, 2, 3, 0, 0, 6});
  cases.expect(cr::roll(a, 4, 1), {2, 3}, {3, 1, 2, 6, 4, 5});
  cases.expect(cr::roll(a, -1, 1), {2, 3}, {2, 3, 1, 5, 6, 4});
  cases.expect(cr::roll(a, 0, 0), {2, 3}, {1, 2, 3, 4, 5, 6});
  cases.expect(cr::stack({a(0), a(1)}, -1), {3, 2}, {1, 4, 2, 5, 3, 6});
  cases.expect(cr::diagonal(a, 1), {2}, {2, 6});
  cases.expect(cr::diag(a, -1), {1}, {4});
  cases.expect(cr::diag(a(0, cr::slice{1}), 1), {3, 3}, {0, 2, 0, 0, 0, 3, 0, 0, 0});
  cases.expect(cr::diag(a(0, cr::slice{1}), -1), {3, 3}, {0, 0, 0, 2, 0, 0, 0, 3, 0});
  cases.expect(cr::tile(a, {2}), {2, 6}, {1, 2, 3, 1, 2, 3, 4, 5, 6, 4, 5, 6});
  cases.expect(cr::tile(a(0), {2, 2}), {2, 6}, {1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3});
  cases.expect(cr::repeat(a, 2, 1), {2, 6}, {1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6});
  cases.expect(cr::tile(a, {0, 1}), {0, 3}, {});
}

TEST(Shape, PadsInEveryMode) {
  const cr::array a = matrix();
  EXPECT_EQ(launches_for(cr::pad(a, {{1, 0}, {0, 1}}, 9)), 1);
  batch cases;
  cases.expect(cr::pad(a, {{1, 0}, {0, 1}}, 9), {3, 4}, {9, 9, 9, 9, 1, 2, 3, 9, 4, 5, 6, 9});
  cases.expect(cr::pad(a, {{0, 1}}, cr::pad_mode::edge), {3, 4},
               {1, 2, 3, 3, 4, 5, 6, 6, 4, 5, 6, 6});
  cases.expect(cr::pad(a(0), {{2, 7}}, cr::pad_mode::reflect), {12},
               {3, 2, 1, 2, 3, 2, 1, 2, 3, 2, 1, 2});
  cases.expect(cr::pad(a(0), {{7, 2}}, cr::pad_mode::symmetric), {12},
               {1, 1, 2, 3, 3, 2, 1, 1, 2, 3, 3, 2});
  cases.expect(cr::pad(a(0), {{4, 5}}, cr::pad_mode::wrap), {12},
               {3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2});
}

TEST(Shape, ShortStepsBetweenElements) {
  constexpr int size = 211;
  const doubles values = random_values(size);
  const cr::array a = upload(values);
  const auto picked = [&](int count, int (*place)(int)) {
    doubles chosen(count);
    for (int i = 0; i < count; ++i) chosen[i] = values[place(i)];
    return chosen;
  };
  batch cases;
  cases.expect(cr::flip(a) + 0, {size}, picked(size, [](int i) { return size - 1 - i; }));
  cases.expect(a(cr::slice{{}, {}, 3}) + 0, {71}, picked(71, [](int i) { return 3 * i; }));
  cases.expect(a(cr::slice{{}, {}, -7}) + 0, {31},
               picked(31, [](int i) { return size - 1 - (7 * i); }));
  cases.expect(cr::repeat(a, 2, 0) + 0, {2 * size}, picked(2 * size, [](int i) { return i / 2; }));
  cr::array spread = cr::zeros({size, 2}, f32);
  spread.set({cr::slice{}, 1}, a);
  cases.expect(cr::sum(spread, 1), {size}, values);
}

TEST(Shape, ManyShortRows) {
  constexpr int rows = 1403;
  const doubles values = random_values(3L * rows);
  cr::array a = upload(values, {rows, 3});
  doubles mirrored = values;
  for (auto row = mirrored.begin(); row != mirrored.end(); row += 3) std::swap(row[0], row[2]);
  EXPECT_TRUE(all_close(cr::copy(cr::flip(a, 1)), mirrored));
  a *= upload({1, 0, 1});
  doubles masked = values;
  for (int row = 0; row < rows; ++row) masked[(3 * row) + 1] = 0;
  EXPECT_TRUE(all_close(a, masked));
}

// Rows that are long enough for most vectors to lie in one part, and parts shorter than a vector.
TEST(Shape, LongPartsOfOddLengthsJoin) {
  constexpr int length = 1601;
  const doubles values = random_values(3L * length);
  const cr::array a = upload(values, {3, length});
  doubles rolled = values;
  std::ranges::rotate(rolled, rolled.end() - length);
  EXPECT_TRUE(all_close(cr::roll(a, 1, 0), rolled));

  doubles padded(2L * (length + 23), 9);
  for (auto row = values.begin(); row != values.end(); row += length) {
    padded.insert(padded.end(), 2, 9);
    padded.insert(padded.end(), row, row + length);
    padded.insert(padded.end(), 21, 9);
  }
  EXPECT_TRUE(all_close(cr::pad(a, {{2, 0}, {2, 21}}, 9), padded));
}

TEST(Shape, BadArgumentsAreNamed) {
  const cr::array a = matrix();
  EXPECT_TRUE(fails_with([&] { cr::squeeze(a, 0); }, "axis 0 of the shape (2, 3)"));
  EXPECT_TRUE(fails_with([&] { cr::flip(a, {1, -1}); }, "names an axis twice"));
  EXPECT_TRUE(fails_with([&] { cr::diagonal(a(0)); }, "has no axis 1"));
  EXPECT_TRUE(fails_with([&] { cr::stack({a, a(0)}); }, "(2, 3) and (3,) differ"));
  EXPECT_TRUE(fails_with([&] { cr::split(a, 2, 1); }, "no 2 equal parts"));
  EXPECT_TRUE(fails_with([&] { cr::pad(a, {{-1, 0}}); }, "the width -1 is negative"));
  EXPECT_TRUE(fails_with([&] { cr::tile(a, {-2}); }, "repeated -2 times"));
  EXPECT_TRUE(fails_with([&] { cr::tile(a, {INT64_MAX}); }, "more than 2^56"));
  EXPECT_TRUE(fails_with([] { cr::arange(0, 1, 0); }, "the step is 0"));
  EXPECT_TRUE(fails_with([] { cr::arange(0, INFINITY); }, "cannot be counted"));
  EXPECT_TRUE(fails_with([] { cr::arange(INT64_MIN, INT64_MAX); }, "more than 2^56"));
}

TEST(Creation, RangesAndIdentities) {
  EXPECT_EQ(cr::arange(3).dtype(), i64);
  EXPECT_EQ(cr::arange(2.5).dtype(), has_f64() ? f64 : f32);
  batch cases;
  cases.expect(cr::arange(4), {4}, {0, 1, 2, 3});
  cases.expect(cr::arange(7, -3, -3), {4}, {7, 4, 1, -2});
  cases.expect(cr::arange(3, 3), {0}, {});
  cases.expect(cr::arange(0.5, 1.3, 0.25, f32), {4}, {0.5, 0.75, 1, 1.25});
  cases.expect(cr::linspace(0.1, 0.7, 4, f32), {4}, {0.1, 0.3, 0.5, 0.7}, 1e-7);
  cases.expect(cr::linspace(0, 1, 4, false), {4}, {0, 0.25, 0.5, 0.75});
  cases.expect(cr::linspace(-2, 2, 4, i32), {4}, {-2, -1, 0, 2});
  cases.expect(cr::linspace(3, 5, 1), {1}, {3});
  cases.expect(cr::eye(2), {2, 2}, {1, 0, 0, 1});
  cases.expect(cr::eye(1, 4, 2, u8), {1, 4}, {0, 0, 1, 0});
  cases.expect(cr::full_like(cr::eye(2, i16), 7), {2, 2}, {7, 7, 7, 7});
}

}  // namespace

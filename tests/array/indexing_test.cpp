#include <numeric>
#include <random>

#include "array/types.hpp"
#include "claret/sort.hpp"

namespace {

using namespace support;
using enum cr::dtype;
using cr::slice;

cr::array counting(const cr::dims& shape) {
  doubles values(shape.product());
  std::ranges::iota(values, 0);
  return upload(values, shape);
}

// The expected values are NumPy's.
TEST(Indexing, ReadsFollowNumPy) {
  const cr::array a = counting({2, 3, 4});
  const cr::array i = cr::from_host({1, -2});
  const cr::array j = cr::from_host<std::uint8_t>({3, 1});
  EXPECT_EQ(a(cr::newaxis, cr::ellipsis, 1, cr::newaxis).shape(), cr::dims(1, 2, 3, 1));
  EXPECT_EQ(launches_for(a(i, 0, j) * 2), 1);
  batch cases;
  cases.expect(a(i, 0, j), {2}, {15, 1});
  cases.expect(a(i, slice{}, j), {2, 3}, {15, 19, 23, 1, 5, 9});
  cases.expect(a(0, slice{}, j), {2, 3}, {3, 7, 11, 1, 5, 9});
  cases.expect(a(slice{}, 0, j), {2, 2}, {3, 1, 15, 13});
  cases.expect(a(i(slice{}, cr::newaxis), 2, j), {2, 2}, {23, 21, 11, 9});
  cases.expect(a(cr::ellipsis, j(0)), {2, 3}, {3, 7, 11, 15, 19, 23});
  cases.expect(cr::take(a + 1, i), {2}, {2, 23});
  cases.expect(cr::take(a(0), cr::reshape(j, {2, 1}), -1), {3, 2, 1}, {3, 1, 7, 5, 11, 9});
  cases.expect(cr::take_along_axis(a(slice{}, 0), cr::reshape(j, {2, 1}), 1), {2, 1}, {3, 13});
  cases.expect(a(i(slice{0, 0})), {0, 3, 4}, {});
}

TEST(Indexing, MasksSelectAndCount) {
  const cr::array a = counting({3, 4});
  const cr::array mask = a % 5 == 1;
  const std::vector<cr::array> places = cr::nonzero(mask);
  EXPECT_EQ(cr::flatnonzero(a < 0).shape(), cr::dims(0));
  EXPECT_THAT(cr::flatnonzero(counting({1001}) % 500 < 2).to_host<std::int64_t>(),
              testing::ElementsAre(0, 1, 500, 501, 1000));
  doubles odd(1500);
  std::ranges::generate(odd, [next = -1]() mutable { return next += 2; });
  EXPECT_TRUE(all_close(cr::flatnonzero(counting({3001}) % 2), odd));
  batch cases;
  cases.expect(places[0], {3}, {0, 1, 2});
  cases.expect(places[1], {3}, {1, 2, 3});
  cases.expect(a(mask), {3}, {1, 6, 11});
  cases.expect(a(slice{1}, mask(1)), {2, 1}, {6, 10});
}

TEST(Indexing, SmallMaskOverSeveralTilesTakesThreeLaunches) {
  const cr::array a = counting({7, 2381});
  const cr::array mask = (a % 7 < 3 && a < 4000) || a > 8191;
  doubles expected = download(a);
  std::erase_if(expected, [](int v) { return (v % 7 >= 3 || v >= 4000) && v <= 8191; });
  cr::array chosen;
  const cr::counters moved = counted([&] { chosen = a(mask); });
  EXPECT_EQ(moved.launches, 3);
  EXPECT_EQ(moved.waits, 1);
  EXPECT_TRUE(all_close(chosen, expected));
}

TEST(Indexing, IndicesCanPickFromThemselves) {
  const cr::expr order = cr::argsort(upload({5, 2, 9, 1}));
  EXPECT_TRUE(all_close(cr::take_along_axis(order, order, 0), doubles{2, 1, 3, 0}));
}

TEST(Indexing, AWriteThroughAMaskIsInPlaceAndDoesNotWait) {
  cr::array a = counting({2, 3});
  const cr::array columns = cr::from_host({true, false, true});
  const cr::counters moved = counted([&] { a.set({a > 3}, -1); });
  EXPECT_EQ(moved.launches, 1);
  EXPECT_EQ(moved.waits, 0);
  a.add_at({slice{}, columns}, upload({10, 20}, {2, 1}));
  EXPECT_TRUE(all_close(a, doubles{10, 1, 12, 23, -1, 19}));
  a.set({a < 5}, upload({7, 8}));
  EXPECT_TRUE(all_close(a, doubles{10, 7, 12, 23, 8, 19}));
  EXPECT_TRUE(fails_with([&] { a.set({a < 9}, upload({1, 2, 3})); }, "(3,) and (2,)"));
}

TEST(Indexing, ADeviceScalarPicksARowInPlaceInsideALoop) {
  struct state {
    cr::array basis;
    cr::array j;
  };
  const auto step = [](state now) {
    const cr::array next = now.basis(now.j) * 2 / cr::sum(now.basis(now.j));
    now.j += 1;
    now.basis.set({now.j}, next + now.j);
    return now;
  };
  const auto run = [&] {
    return cr::iterate(state{upload({1, 3, 0, 0, 0, 0, 9, 9}, {4, 2}), cr::zeros({}, i8)}, step,
                       [](const state& now) { return now.j == 2; });
  };
  EXPECT_TRUE(all_close(run().basis, doubles{1, 3, 1.5, 2.5, 2.75, 3.25, 9, 9}));

  cr::array basis = counting({40, 5});
  const cr::array j = cr::full({}, -1);
  const cr::counters moved = counted([&] { basis.set({j}, 1); });
  EXPECT_EQ(moved.launches, 1);
  EXPECT_EQ(moved.waits, 0);
  EXPECT_TRUE(all_close(basis(slice{-2}, slice{3}), doubles{193, 194, 1, 1}));
}

TEST(Indexing, SmallStencilIsOnePassOnAGpu) {
  constexpr int columns = 37;
  cr::array u = counting({2, 23, columns});
  doubles expected = download(u);
  for (int i = 0; i < u.size(); ++i) {
    const int row = i / columns % 23;
    if (row >= 1 && row < 22 && i % columns >= 2) expected[i] = (i - columns) + (i + columns - 2);
  }
  const cr::counters moved = counted([&] {
    u.set({slice{}, slice{1, -1}, slice{2}},
          u(slice{}, slice{0, -2}, slice{2}) + u(slice{}, slice{2}, slice{0, -2}));
  });
  EXPECT_EQ(moved.launches, u.device().info().gpu_skeletons ? 1 : 2);
  EXPECT_TRUE(all_close(u, expected));
}

TEST(Indexing, AnIndexOutOfRangeIsReportedAndWritesNothing) {
  cr::array a = counting({2, 3});
  const auto reports = [](const std::string& words) {
    return fails_with([] { cr::default_device().wait(); }, words);
  };
  cr::eval(a(cr::from_host({1, 2})));
  EXPECT_TRUE(reports("index 2 is out of range for an axis of size 2"));
  a.set({cr::from_host({0, 1}), cr::from_host({3, 1})}, 9);
  EXPECT_TRUE(reports("index 3 is out of range for an axis of size 3"));
  a.set({cr::eval(cr::full({}, INT64_MIN))}, 9);
  EXPECT_TRUE(reports("index -9223372036854775808"));
  EXPECT_TRUE(all_close(a, doubles{0, 1, 2, 3, 9, 5}));
}

TEST(Indexing, AWriteKeepsTheArrayOnItsDevice) {
  const cr::device other = cr::open_device(std::to_string(cr::default_device().info().index));
  cr::array a = cr::from_host({1.0F, 2.0F}, other);
  EXPECT_TRUE(fails_with([&] { a.set({slice{}}, upload({3, 4})); }, "two devices"));
  a.set({slice{}}, 5);
  EXPECT_EQ(a.device(), other);
  EXPECT_TRUE(all_close(a, doubles{5, 5}));
  EXPECT_EQ(cr::pad(a(slice{0, 0}), {{1, 1}}).device(), other);
}

TEST(Indexing, BadSubscriptsAreNamed) {
  cr::array a = counting({2, 3});
  EXPECT_TRUE(fails_with([&] { a(a); }, "indices must be integers, not f32"));
  EXPECT_TRUE(fails_with([&] { a(a(0) > 0); }, "a mask of shape (3,)"));
  EXPECT_TRUE(fails_with([&] { a(0, 0, 0); }, "3 subscripts are too many"));
  EXPECT_TRUE(fails_with([&] { a(cr::ellipsis, cr::ellipsis); }, "only one ellipsis"));
  EXPECT_TRUE(fails_with([&] { a(cr::arange(2), cr::arange(3)); }, "the index arrays: the shapes"));
  EXPECT_TRUE(
      fails_with([&] { cr::compile([](const cr::expr& x) { return x(x > 0); })(a); }, "use where"));
}

// Writes and adds `[outer][count][inner]` values to rows that mostly repeat, as a loop would.
void expect_scatter(int outer, int rows, int inner, int count) {
  std::mt19937 generator(count);
  std::vector<int> indices(count);
  for (int& index : indices)
    index = generator() % 3 == 0 ? static_cast<int>(generator() % (2 * rows)) - rows : 1;
  doubles values(static_cast<std::size_t>(outer) * count * inner);
  for (double& value : values) value = generator() % 100;

  doubles replaced = download(counting({outer, rows, inner}));
  doubles added = replaced;
  for (std::size_t at = 0; at < values.size(); ++at) {
    const std::size_t row = (indices[at / inner % count] + rows) % rows;
    const std::size_t place = (((at / inner / count * rows) + row) * inner) + (at % inner);
    replaced[place] = values[at];
    added[place] += values[at];
  }
  cr::array a = counting({outer, rows, inner});
  cr::array b = a;
  a.set({slice{}, cr::from_host(indices)}, upload(values, {outer, count, inner}));
  b.add_at({slice{}, cr::from_host(indices)}, upload(values, {outer, count, inner}));
  EXPECT_TRUE(all_close(a, replaced)) << count;
  EXPECT_TRUE(all_close(b, added)) << count;
}

TEST(Scatter, SmallRepeatedIndices) { expect_scatter(2, 5, 8, 101); }

TEST(Scatter, RepeatedIndicesAtAwkwardSizes) {
  for (const int count : {2, 33, 1025, 100003}) expect_scatter(1, 1009, 1, count);
  expect_scatter(1, 13, 48, 5000);
  expect_scatter(2, 1009, 5, 41);
}

TEST(Scatter, HalvesAreSummedInSinglePrecision) {
  cr::array a = upload({0, 0}, f16);
  a.add_at({cr::from_host(std::vector(4000, 1))}, 1);
  EXPECT_TRUE(all_close(a, doubles{0, 4000}));
}

}  // namespace

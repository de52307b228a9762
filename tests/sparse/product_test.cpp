#include <rapidcheck.h>

#include <cmath>
#include <limits>

#include "support/sparse_reference.hpp"

namespace {

using support::complexes;
using support::host_sparse;
using support::small_integers;
using enum cr::sparse_format;

bool multiplies_exactly(const host_sparse& host, cr::sparse_format format,
                        cr::dtype type = cr::dtype::f32) {
  const complexes x = small_integers(host.columns, 2, cr::is_complex(type));
  const cr::sparse_matrix a = host.on_device(type).with_format(format);
  return host_sparse::numbers_of(cr::matmul(a, host_sparse::array_of(x, type))) == host.times(x);
}

std::vector<int> uneven_lengths(int rows) {
  std::vector<int> lengths(rows);
  for (int row = 0; row < rows; ++row) lengths[row] = row * row % 11;
  return lengths;
}

TEST(Product, SmallBothFormats) {
  std::vector lengths = uneven_lengths(67);
  lengths[40] = 300;
  const host_sparse a = host_sparse::random(lengths, 331);
  EXPECT_TRUE(multiplies_exactly(a, balanced));
  EXPECT_TRUE(multiplies_exactly(host_sparse::random(uneven_lengths(67), 31), sliced));
}

// Every `gaps`th entry is missing from these diagonals.
host_sparse banded(int rows, int columns, const std::vector<int>& diagonals, int gaps,
                   bool is_complex = false) {
  const complexes values = small_integers(rows * std::ssize(diagonals), 5, is_complex);
  host_sparse a{rows, columns};
  for (int row = 0, count = 0; row < rows; ++row) {
    for (const int distance : diagonals) {
      const auto value = values[count++];
      if (count % gaps != 0 && row + distance >= 0 && row + distance < columns)
        a.entries[{row, row + distance}] = value;
    }
  }
  return a;
}

TEST(Product, SmallBands) {
  EXPECT_TRUE(multiplies_exactly(banded(67, 71, {-8, -1, 0, 1, 7}, 7), sliced));
  EXPECT_TRUE(multiplies_exactly(banded(67, 67, {-9, 0, 8}, 11, true), sliced, cr::dtype::c64));
}

TEST(Product, AnyBands) {
  EXPECT_TRUE(rc::check([] {
    const auto size = rc::gen::resize(100, rc::gen::inRange(8, 90));
    const auto diagonals = *rc::gen::container<std::vector<int>>(
        *rc::gen::inRange(1, 7), rc::gen::resize(100, rc::gen::inRange(-30, 30)));
    const int rows = *size;
    const int columns = *size;
    RC_ASSERT(
        multiplies_exactly(banded(rows, columns, diagonals, *rc::gen::inRange(2, 30)), sliced));
  }));
}

TEST(Product, GapsInBandsNeverMeetTheVector) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  host_sparse host{32, 32};
  for (int row = 0; row < 32; ++row) {
    if (row != 12) host.entries[{row, row}] = 2;
  }
  // Through a reversed view.
  std::vector x(32, 1.0F);
  x[31 - 12] = infinity;
  x[31 - 13] = 3;
  std::vector expected(32, 2.0F);
  expected[12] = 0;
  expected[13] = 6;
  EXPECT_EQ(cr::matmul(host.on_device(), cr::flip(cr::from_host(x), 0)).to_host<float>(), expected);
}

TEST(Product, SmallRowsThatOutlastTheirTiles) {
  const host_sparse a = host_sparse::random({3, 9000, 0, 2, 1100, 2100, 1}, 12007);
  EXPECT_TRUE(multiplies_exactly(a, balanced));
}

TEST(Product, LargerThanTheCaches) {
  // Row 0 is full, and each other row has one entry.
  constexpr int size = 2'100'001;
  std::vector<int> offsets(size + 1);
  std::vector<int> indices((2 * size) - 1);
  std::vector<float> x(size);
  std::vector<float> expected(size);
  for (int k = 0; k < size; ++k) {
    offsets[k + 1] = size + k;
    indices[k] = k;
    x[k] = static_cast<float>(k % 3);
    expected[0] += 2 * x[k];
  }
  for (int row = 1; row < size; ++row) {
    indices[size - 1 + row] = size - row;
    expected[row] = 2 * x[size - row];
  }
  const auto a = cr::sparse_matrix::from_csr({size, size}, offsets, indices,
                                             std::vector(indices.size(), 2.0F));
  EXPECT_TRUE(cr::matmul(a, cr::from_host(x)).to_host<float>() == expected);
}

TEST(Product, DegenerateShapes) {
  for (const auto& [rows, columns] : {std::pair{0, 0}, {0, 5}, {5, 0}, {5, 3}}) {
    EXPECT_TRUE(multiplies_exactly({rows, columns}, automatic));
  }
  EXPECT_TRUE(multiplies_exactly({1, 1, {{{0, 0}, 3}}}, automatic));
  EXPECT_TRUE(multiplies_exactly({1, 1, {{{0, 0}, 3}}}, sliced));
  EXPECT_TRUE(multiplies_exactly({5000, 7, {{{2500, 6}, 3}, {{2500, 1}, 1}}}, balanced));
}

TEST(Product, Complex) {
  const host_sparse a = host_sparse::random(uneven_lengths(259), 97, 3, true);
  for (const auto format : {sliced, balanced})
    EXPECT_TRUE(multiplies_exactly(a, format, cr::dtype::c64));
}

TEST(Product, ColumnsTooFarForSixteenBits) {
  for (const int far : {32767, 32768}) {
    EXPECT_TRUE(multiplies_exactly({far + 1, far + 1, {{{0, far}, 2}, {{far, 0}, 3}, {{7, 7}, 1}}},
                                   sliced));
  }
}

TEST(Product, NarrowsValuesOnlyWithoutLoss) {
  SKIP_WITHOUT_F64();
  const cr::array ones = cr::ones({40'009});
  const auto identity = cr::sparse_matrix::from_diagonal(ones);
  for (const double value : {0.25, 1 + 0x1p-30, 1e-300, 1e300}) {
    std::vector values(ones.size(), 1.0);
    values[7] = value;
    EXPECT_EQ(cr::matmul(identity.with_values(cr::from_host(values)), ones).to_host<double>(),
              values);
  }
  EXPECT_EQ(identity.format(), sliced);
}

TEST(Product, PaddingNeverMeetsTheVector) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const host_sparse host{3, 3, {{{0, 0}, 1}, {{0, 2}, 1}, {{2, 1}, 2}}};
  for (const auto format : {sliced, balanced}) {
    const cr::array y =
        cr::matmul(host.on_device().with_format(format), cr::from_host({infinity, 3.0F, 1.0F}));
    EXPECT_EQ(y.to_host<float>(), (std::vector<float>{infinity, 0, 6}));
  }
}

TEST(Product, TailAndTotalsJoinItsKernel) {
  const host_sparse host = host_sparse::random(uneven_lengths(1031), 1031);
  const complexes values = small_integers(1031);
  const cr::array x = host_sparse::array_of(values, cr::dtype::f32);
  complexes expected = host.times(values);
  double total = 0;
  for (int row = 0; row < 1031; ++row) {
    expected[row] = values[row] - (2.0 * expected[row]);
    total += (expected[row] * values[row]).real();
  }
  for (const auto format : {sliced, balanced}) {
    const cr::sparse_matrix a = host.on_device().with_format(format);
    const cr::expr r = x - cr::matmul(a, 2 * x);
    std::vector<cr::array> results;
    const cr::counters used = support::counted([&] { results = cr::eval({r, cr::vdot(r, x)}); });
    EXPECT_EQ(used.launches, 2) << "the product, and the fold of its total";
    EXPECT_EQ(used.waits, 0);
    EXPECT_EQ(host_sparse::numbers_of(results[0]), expected);
    EXPECT_EQ(results[1].item<float>(), total);
  }
}

TEST(Product, IntoItsOwnOperand) {
  const host_sparse host = host_sparse::random(uneven_lengths(1031), 1031);
  const complexes start = small_integers(1031);
  const cr::sparse_matrix a = host.on_device().with_format(balanced);
  cr::array x = host_sparse::array_of(start, cr::dtype::f32);
  EXPECT_EQ(support::counted([&] { x = cr::matmul(a, x); }).waits, 1) << "to choose the layout";
  EXPECT_EQ(support::counted([&] { x = cr::matmul(a, x); }).launches, 1);
  EXPECT_EQ(host_sparse::numbers_of(x), host.times(host.times(start)));
}

TEST(Product, NewValuesReuseTheLayout) {
  host_sparse host = host_sparse::random(std::vector(300, 5), 31);
  const cr::sparse_matrix a = host.on_device();
  EXPECT_EQ(a.format(), sliced);
  for (auto& [place, value] : host.entries) value += 1;
  const cr::array values = host.on_device().values();
  const cr::array x = host_sparse::array_of(small_integers(31), cr::dtype::f32);
  cr::array y;
  const cr::counters used = support::counted([&] { y = cr::matmul(a.with_values(values), x); });
  EXPECT_EQ(used.launches, 2);
  EXPECT_EQ(used.waits, 0);
  EXPECT_EQ(host_sparse::numbers_of(y), host.times(small_integers(31)));
}

TEST(Product, SkewedRowsGetTheBalancedFormat) {
  std::vector lengths(300, 2);
  lengths[7] = 290;
  EXPECT_EQ(host_sparse::random(lengths, 300).on_device().format(), balanced);
}

TEST(Product, RefusesOtherShapes) {
  const cr::sparse_matrix a = host_sparse{2, 3}.on_device();
  EXPECT_TRUE(support::fails_with([&] { cr::matmul(a, cr::zeros({2}, cr::dtype::f32)); },
                                  "(2, 3) cannot multiply the shape (2,)"));
}

TEST(Product, AnyRowLengths) {
  EXPECT_TRUE(rc::check([](unsigned seed) {
    const auto length =
        rc::gen::weightedOneOf<int>({{9, rc::gen::inRange(0, 20)}, {1, rc::gen::inRange(0, 1500)}});
    const auto lengths = *rc::gen::container<std::vector<int>>(*rc::gen::inRange(2, 40), length);
    RC_ASSERT(multiplies_exactly(host_sparse::random(lengths, 3001, seed), balanced));
  }));
}

}  // namespace

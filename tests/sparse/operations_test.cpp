#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "claret/eigen_sparse.hpp"
#include "support/sparse_reference.hpp"

namespace {

using cr::sparse_matrix;
using support::complexes;
using support::fails_with;
using support::host_sparse;
using ints = std::vector<int>;
using floats = std::vector<float>;

host_sparse product_of(const host_sparse& a, const host_sparse& b) {
  host_sparse result{a.rows, b.columns};
  for (const auto& [left, weight] : a.entries) {
    const auto end = b.entries.lower_bound({left.second + 1, 0});
    for (auto right = b.entries.lower_bound({left.second, 0}); right != end; ++right)
      result.entries[{left.first, right->first.second}] += weight * right->second;
  }
  return result;
}

complexes elements_of(const host_sparse& a) {
  complexes elements(a.rows * a.columns);
  for (const auto& [place, value] : a.entries)
    elements[(place.first * a.columns) + place.second] = value;
  return elements;
}

// With empty rows, and one that is long enough for three rounds of merging.
host_sparse ragged(int rows, int columns, unsigned seed, bool is_complex = false) {
  ints lengths(rows);
  for (int row = 0; row < rows; ++row) lengths[row] = row == 5 ? 131 : row * row % 13;
  return host_sparse::random(lengths, columns, seed, is_complex);
}

TEST(Construction, SortsAndSums) {
  const host_sparse expected{4, 3, {{{0, 0}, 2}, {{0, 2}, 5}, {{3, 1}, 0}}};
  EXPECT_EQ(host_sparse::of(sparse_matrix::from_coo({4, 3}, ints{3, 0, 0, 3, 0},
                                                    ints{1, 2, 0, 1, 2}, floats{1, 1, 2, -1, 4})),
            expected);
  EXPECT_EQ(host_sparse::of(sparse_matrix::from_csr({4, 3}, ints{0, 3, 3, 3, 5},
                                                    ints{2, 0, 2, 1, 1}, floats{1, 2, 4, 1, -1})),
            expected);
  EXPECT_EQ(host_sparse::of(sparse_matrix::from_coo({2, 3}, ints{}, ints{}, floats{})),
            (host_sparse{2, 3}));
}

// Short rows are put in order by counting. One long row, or many, take a sort.
TEST(Construction, SmallShuffledTripletsWithRepeats) {
  for (const auto& [rows, in_first_row] : {std::pair{131, 0}, {131, 1100}, {2, 0}}) {
    std::mt19937 draw(1);
    host_sparse expected{rows, 211};
    ints i;
    ints j;
    floats terms;
    for (int k = 0; k < 1301; ++k) {
      i.push_back(k < in_first_row ? 0 : static_cast<int>(draw() % rows));
      j.push_back(static_cast<int>(draw() % 211));
      terms.push_back(static_cast<float>(k));
      expected.entries[{i.back(), j.back()}] += k;
    }
    EXPECT_EQ(host_sparse::of(sparse_matrix::from_coo({rows, 211}, i, j, terms)), expected);
  }
}

TEST(Construction, RepeatsAreSummedInTheOrderGiven) {
  floats terms(200, 1);
  terms[0] = 0x1p24F;
  for (const int rows : {1, 99}) {
    const auto a = sparse_matrix::from_coo({rows, 1}, ints(200), ints(200), terms);
    EXPECT_EQ(a.values().to_host<float>(), floats{0x1p24F});
  }
}

TEST(Construction, PlacesBeyondThirtyTwoBits) {
  constexpr int last = 1'999'999'999;
  EXPECT_EQ(host_sparse::of(sparse_matrix::from_coo({9, last + 1}, ints{8, 0, 8}, ints{last, 7, 3},
                                                    floats{1, 2, 3})),
            (host_sparse{9, last + 1, {{{0, 7}, 2}, {{8, 3}, 3}, {{8, last}, 1}}}));
}

TEST(Construction, NamesWhatIsWrong) {
  const auto csr = [](const ints& offsets, const std::vector<std::int64_t>& indices) {
    return [=] { sparse_matrix::from_csr({2, 3}, offsets, indices, floats{1, 2}); };
  };
  EXPECT_TRUE(fails_with(csr({0, 1, 2}, {0, 3}), "row 1 has a column outside the shape (2, 3)"));
  EXPECT_TRUE(fails_with(csr({0, 1, 2}, {1L << 32, 0}), "row 0 has a column outside"));
  EXPECT_TRUE(fails_with(csr({0, 9, 2}, {0, 1}), "the offsets must rise from 0 to the 2 entries"));
  EXPECT_TRUE(fails_with(csr({0, 2}, {0, 1}), "the offsets have the shape (2,), not (3,)"));
  EXPECT_TRUE(
      fails_with([] { sparse_matrix::from_coo({2, 2}, ints{0, 0}, ints{1, -1}, floats{1, 2}); },
                 "triplet 1 lies outside"));
  EXPECT_TRUE(fails_with([] { sparse_matrix::from_coo({2, 2}, floats{0}, ints{1}, floats{1}); },
                         "indices must be integers"));
}

TEST(Construction, DenseAndEigenRoundTrips) {
  host_sparse host = ragged(37, 141, 1);
  std::erase_if(host.entries, [](const auto& entry) { return entry.second == 0.0; });
  const cr::array dense = host.on_device().to_dense();
  EXPECT_EQ(host_sparse::numbers_of(dense), elements_of(host));
  EXPECT_EQ(host_sparse::of(sparse_matrix::from_dense(dense)), host);

  const auto by_columns = cr::to_eigen<Eigen::SparseMatrix<float>>(host.on_device());
  for (const auto& [place, value] : host.entries)
    ASSERT_EQ(by_columns.coeff(place.first, place.second), value.real());
  EXPECT_EQ(host_sparse::of(cr::from_eigen(by_columns)), host);
}

TEST(Operations, SmallProductAndTranspose) {
  const host_sparse a = ragged(19, 139, 1);
  const host_sparse b = ragged(139, 53, 2);
  EXPECT_EQ(host_sparse::of(cr::matmul(a.on_device(), b.on_device())), product_of(a, b));
  EXPECT_EQ(host_sparse::of(cr::transpose(a.on_device())), a.transposed());
}

TEST(Operations, TransposeWithAndWithoutAFullColumn) {
  host_sparse a = host_sparse::random(ints(1301, 13), 997);
  EXPECT_EQ(host_sparse::of(cr::transpose(a.on_device())), a.transposed());
  for (int row = 0; row < a.rows; ++row) a.entries[{row, 7}] = row;
  EXPECT_EQ(host_sparse::of(cr::transpose(a.on_device())), a.transposed());
}

TEST(Operations, TransposeOfTracedValues) {
  const host_sparse host = host_sparse::random(ints(1301, 13), 997);
  const sparse_matrix a = host.on_device();
  const complexes x = support::small_integers(host.rows);
  const auto times = cr::compile([&](const cr::expr& values, const cr::expr& left) {
    return cr::matmul(left, a.with_values(values));
  });
  EXPECT_EQ(host_sparse::numbers_of(times(a.values(), host_sparse::array_of(x, cr::dtype::f32))),
            host.transposed().times(x));
}

TEST(Operations, SmallProductOfShortRows) {
  const host_sparse b = ragged(31, 139, 2);
  for (const int length : {1, 5}) {
    const host_sparse a = host_sparse::random(ints(131, length), 31, 1);
    EXPECT_EQ(host_sparse::of(cr::matmul(a.on_device(), b.on_device())), product_of(a, b));
  }
}

TEST(Operations, ComplexProduct) {
  const host_sparse a = host_sparse::random(ints(40, 5), 31, 1, true);
  const host_sparse b = ragged(31, 53, 2, true);
  EXPECT_EQ(host_sparse::of(cr::matmul(a.on_device(cr::dtype::c64), b.on_device(cr::dtype::c64))),
            product_of(a, b));
}

// The first result is too wide for a bitmap. In the second, each work-item has several words of
// one.
TEST(Operations, WideProductsOfLongRows) {
  const host_sparse a = host_sparse::random(ints(5, 70), 71, 1);
  for (const int columns : {10'000'019, 9001}) {
    const host_sparse b = host_sparse::random(ints(71, 9), columns, 2);
    EXPECT_EQ(host_sparse::of(cr::matmul(a.on_device(), b.on_device())), product_of(a, b));
  }
}

TEST(Operations, AnyShapes) {
  EXPECT_TRUE(rc::check([](unsigned seed) {
    const auto lengths = [] {
      return *rc::gen::container<ints>(*rc::gen::inRange(2, 99), rc::gen::inRange(0, 30));
    };
    const host_sparse b = host_sparse::random(lengths(), *rc::gen::inRange(2, 99), seed);
    const host_sparse a = host_sparse::random(lengths(), static_cast<int>(b.rows), seed + 1);
    RC_ASSERT(host_sparse::of(cr::matmul(a.on_device(), b.on_device())) == product_of(a, b));
  }));
}

TEST(Operations, WithoutEntries) {
  const host_sparse b = ragged(9, 150, 1);
  EXPECT_EQ(host_sparse::of(cr::matmul(host_sparse{3, 9}.on_device(), b.on_device())),
            (host_sparse{3, 150}));
  EXPECT_EQ(host_sparse::of(cr::matmul(b.on_device(), host_sparse{150, 0}.on_device())),
            (host_sparse{9, 0}));
  EXPECT_EQ(host_sparse::of(cr::transpose(host_sparse{0, 4}.on_device())), (host_sparse{4, 0}));
  EXPECT_TRUE(fails_with([&] { cr::matmul(b.on_device(), b.on_device()); },
                         "the shapes (9, 150) and (9, 150) do not fit"));
}

TEST(Operations, SmallSums) {
  const host_sparse a = ragged(67, 141, 1);
  ints lengths(67, 2);
  std::fill_n(lengths.begin() + 9, 20, 0);
  lengths[40] = 141;
  for (const host_sparse& b : {a, host_sparse::random(lengths, 141, 2), host_sparse{67, 141}}) {
    host_sparse expected = a;
    for (const auto& [place, value] : b.entries) expected.entries[place] += value;
    EXPECT_EQ(host_sparse::of(a.on_device() + b.on_device()), expected);
    EXPECT_EQ(host_sparse::of(b.on_device() + a.on_device()), expected);
  }
  const host_sparse nothing{0, 3};
  EXPECT_EQ(host_sparse::of(nothing.on_device() + nothing.on_device()), nothing);
}

TEST(Operations, SumsAndScaling) {
  const host_sparse a = ragged(37, 141, 1);
  const host_sparse b = ragged(37, 141, 2);
  const complexes left = support::small_integers(37, 3);
  const complexes right = support::small_integers(141, 4);
  host_sparse expected{37, 141};
  for (const auto& [place, value] : a.entries)
    expected.entries[place] = 3.0 * left[place.first] * value;
  for (const auto& [place, value] : b.entries)
    expected.entries[place] -= value * right[place.second];
  EXPECT_EQ(host_sparse::of(
                3 * cr::scale_rows(a.on_device(), host_sparse::array_of(left, cr::dtype::f32)) -
                cr::scale_columns(b.on_device(), host_sparse::array_of(right, cr::dtype::f32))),
            expected);
}

TEST(Operations, DiagonalNormsAndSymmetry) {
  constexpr float huge = 0x1p100F;
  const host_sparse host{
      3, 4, {{{0, 0}, 3 * huge}, {{0, 3}, -4 * huge}, {{2, 1}, 1}, {{2, 2}, -2}}};
  const sparse_matrix a = host.on_device();
  EXPECT_EQ(cr::diagonal(a).to_host<float>(), (floats{3 * huge, 0, -2}));
  EXPECT_EQ(cr::row_norms(a, 1).to_host<float>(), (floats{7 * huge, 0, 3}));
  EXPECT_EQ(cr::row_norms(a, INFINITY).to_host<float>(), (floats{4 * huge, 0, 2}));
  EXPECT_THAT(cr::row_norms(a).to_host<float>(),
              testing::Pointwise(testing::FloatEq(), floats{5 * huge, 0, std::sqrt(5.0F)}));

  EXPECT_FALSE(a.is_hermitian());
  EXPECT_TRUE(
      (host_sparse{3, 3, {{{0, 1}, 2}, {{1, 0}, 2}, {{2, 0}, 0}}}.on_device().is_hermitian()));
  EXPECT_FALSE(
      (host_sparse{3, 3, {{{0, 1}, 2}, {{1, 0}, 2}, {{2, 0}, 1}}}.on_device().is_hermitian()));
}

// Several work-items share each row, and a work-group the one that stands out.
host_sparse long_rows() {
  ints lengths(37, 50);
  lengths[3] = 0;
  lengths[20] = 1201;
  return host_sparse::random(lengths, 1301);
}

TEST(Operations, SmallNormsOfLongRows) {
  const host_sparse host = long_rows();
  for (const double order : {1.0, 2.0, 3.0}) {
    support::doubles expected(host.rows);
    for (const auto& [place, value] : host.entries)
      expected[place.first] += std::pow(std::abs(value), order);
    const floats norms = cr::row_norms(host.on_device(), order).to_host<float>();
    for (int row = 0; row < host.rows; ++row)
      EXPECT_NEAR(std::pow(norms[row], order), expected[row], 1e-4 * expected[row]);
  }
}

TEST(Operations, SmallLongRowsTimesADenseMatrix) {
  const host_sparse a = long_rows();
  const host_sparse x = host_sparse::random(ints(1301, 2), 3, 2);
  const cr::array dense =
      cr::reshape(host_sparse::array_of(elements_of(x), cr::dtype::f32), {1301, 3});
  EXPECT_EQ(host_sparse::numbers_of(cr::matmul(a.on_device(), dense)),
            elements_of(product_of(a, x)));
}

TEST(Operations, SmallTimesADenseMatrix) {
  const host_sparse a = ragged(70, 139, 1);
  for (const int columns : {3, 136}) {
    const host_sparse x = host_sparse::random(ints(139, 3), columns, 2);
    const cr::array dense =
        cr::reshape(host_sparse::array_of(elements_of(x), cr::dtype::f32), {139, columns});
    EXPECT_EQ(host_sparse::numbers_of(cr::matmul(a.on_device(), dense)),
              elements_of(product_of(a, x)));
  }
}

TEST(Operations, DenseTimesSparse) {
  const host_sparse a = ragged(70, 139, 1);
  const host_sparse x = host_sparse::random(ints(3, 70), 70, 2);
  const cr::array dense =
      cr::reshape(host_sparse::array_of(elements_of(x), cr::dtype::f32), {3, 70});
  EXPECT_EQ(host_sparse::numbers_of(cr::matmul(dense, a.on_device())),
            elements_of(product_of(x, a)));
}

TEST(Reordering, RecoversTheBandOfADisconnectedGraph) {
  // Two paths and some lone vertices, shuffled, with each edge in one direction only.
  constexpr int size = 200;
  ints label(size);
  std::ranges::iota(label, 0);
  std::ranges::shuffle(label, std::mt19937(1));
  host_sparse host{size, size};
  for (int k = 0; k < 190; ++k) {
    if (k != 80) host.entries[{label[k], label[k + 1]}] = k + 1;
  }
  const cr::array order = cr::reverse_cuthill_mckee(host.on_device());
  const ints places = order.to_host<int>();
  ASSERT_TRUE(std::ranges::is_permutation(places, label));

  const host_sparse banded = host_sparse::of(cr::permute(host.on_device(), order));
  EXPECT_EQ(banded.entries.size(), host.entries.size());
  for (const auto& [place, value] : banded.entries) {
    EXPECT_EQ(std::abs(place.first - place.second), 1);
    EXPECT_EQ(value, host.entries.at({places[place.first], places[place.second]}));
  }
}

}  // namespace

#include "dense/reference.hpp"

namespace dense {
namespace {

using cr::dtype;
using support::all_close;
using support::fails_with;
using support::launches_for;

cr::array matrix(std::int64_t rows, std::int64_t columns, unsigned seed = 1) {
  return operand({1, rows, columns}, dtype::f32, form::plain, seed)(0);
}

TEST(Matmul, FollowsNumPysShapeRules) {
  const auto shape = [](const cr::dims& a, const cr::dims& b) {
    return cr::matmul(cr::zeros(a, dtype::f32), cr::zeros(b, dtype::f32)).shape();
  };
  EXPECT_EQ(shape({3}, {3}), cr::dims());
  EXPECT_EQ(shape({2, 3}, {3}), cr::dims(2));
  EXPECT_EQ(shape({3}, {5, 3, 4}), cr::dims(5, 4));
  EXPECT_EQ(shape({7, 1, 2, 3}, {5, 3, 4}), cr::dims(7, 5, 2, 4));
  EXPECT_EQ(shape({0, 3}, {3, 4}), cr::dims(0, 4));
  EXPECT_TRUE(fails_with([&] { shape({2, 3}, {4, 5}); }, "(2, 3) and (4, 5)"));
  EXPECT_TRUE(fails_with([&] { shape({2, 2, 3}, {3, 3, 5}); }, "do not broadcast"));
  EXPECT_TRUE(fails_with([&] { shape({}, {3}); }, "single number"));
}

TEST(Matmul, PromotesTypes) {
  const auto type = [](dtype a, dtype b) {
    return cr::matmul(cr::zeros({2, 2}, a), cr::zeros({2, 2}, b)).dtype();
  };
  EXPECT_EQ(type(dtype::f16, dtype::f16), dtype::f16);
  EXPECT_EQ(type(dtype::u8, dtype::i8), dtype::i16);
  EXPECT_EQ(type(dtype::f32, dtype::c64), dtype::c64);
}

TEST(Matmul, AnEmptyInnerDimensionGivesZeros) {
  EXPECT_TRUE(all_close(cr::matmul(matrix(2, 0), matrix(0, 3)), support::doubles(6)));
}

TEST(Matmul, BooleansAskWhetherAnyTermHolds) {
  const cr::array a = cr::from_host({true, true, false, false}, {2, 2});
  const cr::array b = cr::from_host({true, false, true, false}, {2, 2});
  EXPECT_THAT(cr::matmul(a, b).to_host<bool>(), testing::ElementsAre(true, false, false, false));
}

TEST(Matmul, EveryTypeAtAwkwardSizes) {
  EXPECT_TRUE(multiplies({{1, 67, 131, 45}}));
  EXPECT_TRUE(multiplies({{2, 40, 48, 64}, dtype::f16, form::transposed, form::plain}));
  EXPECT_TRUE(multiplies({{1, 37, 35, 41}, dtype::c64, form::plain, form::transposed}));
  EXPECT_TRUE(multiplies({{1, 33, 20, 300}, dtype::i8, form::sub_block, form::strided}));
  EXPECT_TRUE(multiplies({{50, 3, 4, 5}, dtype::i64}));
  SKIP_WITHOUT_F64();
  EXPECT_TRUE(multiplies({{1, 130, 70, 270}, dtype::f64, form::sub_block, form::sub_block}));
  EXPECT_TRUE(multiplies({{1, 36, 20, 34}, dtype::c128, form::transposed, form::plain}));
}

TEST(Matmul, Vectors) {
  EXPECT_TRUE(multiplies({{1, 301, 1, 203}}));
  EXPECT_TRUE(multiplies({{1, 301, 1, 203}, dtype::f32, form::transposed}));
  EXPECT_TRUE(multiplies({{2, 1, 40, 33}, dtype::c64}));
  EXPECT_TRUE(multiplies({{1, 1, 1, 5000}, dtype::f16}));
}

TEST(Matmul, ALongInnerDimensionIsSplit) {
  EXPECT_TRUE(multiplies({{1, 5, 6, 20'001}, dtype::f32, form::transposed}));
}

TEST(Matmul, AShortInnerDimensionWithOddRows) { EXPECT_TRUE(multiplies({{1, 131, 133, 11}})); }

TEST(Matmul, BatchesBroadcast) {
  const cr::expr a = cr::reshape(matrix(6, 4), {2, 1, 3, 4});
  const cr::expr b = cr::reshape(matrix(12, 2, 2), {3, 4, 2});
  EXPECT_TRUE(all_close(
      cr::matmul(a, b),
      host_product(cr::broadcast_to(a, {2, 3, 3, 4}), cr::broadcast_to(b, {2, 3, 4, 2})), 0));
}

TEST(Matmul, TailsAndTotalsAddNoKernel) {
  const cr::array a = matrix(64, 40);
  const cr::array c = matrix(64, 64, 2);
  const cr::expr product = cr::matmul(a, cr::transpose(a));
  support::complexes expected = host_product(a, cr::transpose(a));
  const support::doubles old = support::download(c);
  double total = 0;
  for (std::size_t i = 0; i < old.size(); ++i) {
    expected[i] = std::max((2 * expected[i].real()) + (3 * old[i]), 0.0);
    total += expected[i].real();
  }
  const cr::expr tail = cr::relu(2 * product + 3 * c);
  cr::array result;
  cr::array sum;
  // The second launch folds the total.
  EXPECT_EQ(
      support::counted([&] { std::tie(result, sum) = cr::eval(tail, cr::sum(tail)); }).launches, 2);
  EXPECT_TRUE(all_close(result, expected, 0));
  EXPECT_EQ(sum.item<double>(), total);
  EXPECT_EQ(launches_for(tail), 1);
}

TEST(Matmul, AnOperandCanBeAssignedTheProduct) {
  cr::array a = cr::copy(matrix(64, 64));
  const cr::array b = matrix(64, 64, 2);
  const support::complexes expected = host_product(a, b);
  a = cr::matmul(a, b);
  EXPECT_TRUE(all_close(a, expected, 0));
}

TEST(Outer, FlattensItsOperands) {
  const cr::expr product =
      cr::outer(cr::from_host({1.F, 2.F}, {2, 1}), cr::from_host({3.F, 4.F, 5.F}));
  EXPECT_EQ(product.shape(), cr::dims(2, 3));
  EXPECT_TRUE(all_close(product, support::doubles{3, 4, 5, 6, 8, 10}));
}

}  // namespace
}  // namespace dense

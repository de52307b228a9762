#include <map>

#include "dense/reference.hpp"

namespace dense {
namespace {

using support::fails_with;

// Sums over every value of every label. An axis of extent 1 broadcasts.
support::doubles by_definition(const std::array<std::string, 3>& labels,
                               const std::array<cr::dims, 3>& shapes, const support::doubles& a,
                               const support::doubles& b) {
  std::map<char, std::int64_t> extents;
  for (int term = 0; term < 2; ++term) {
    for (int axis = 0; axis < shapes[term].size(); ++axis) {
      std::int64_t& extent = extents[labels[term][axis]];
      extent = std::max(extent, shapes[term][axis]);
    }
  }
  support::doubles result(shapes[2].product());
  for (std::int64_t point = 0;; ++point) {
    std::map<char, std::int64_t> at;
    std::int64_t rest = point;
    for (const auto& [label, extent] : extents)
      at[label] = std::exchange(rest, rest / extent) % extent;
    if (rest > 0) return result;
    std::array<std::int64_t, 3> index{};
    for (int term = 0; term < 3; ++term) {
      for (int axis = 0; axis < shapes[term].size(); ++axis) {
        index[term] =
            (index[term] * shapes[term][axis]) + (at[labels[term][axis]] % shapes[term][axis]);
      }
    }
    result[index[2]] += a[index[0]] * b[index[1]];
  }
}

void expect_einsum(std::string_view subscripts, const std::array<std::string, 3>& labels,
                   const std::array<cr::dims, 3>& shapes) {
  const support::doubles a = support::random_values(shapes[0].product(), 1);
  const support::doubles b = support::random_values(shapes[1].product(), 2);
  const cr::expr result =
      cr::einsum(subscripts, support::upload(a, shapes[0]), support::upload(b, shapes[1]));
  ASSERT_EQ(result.shape(), shapes[2]) << subscripts;
  EXPECT_TRUE(support::all_close(result, by_definition(labels, shapes, a, b), 1e-5)) << subscripts;
}

TEST(Einsum, ContractsAnyAxes) {
  expect_einsum("ibk, lkjb -> jbil", {"ibk", "lkjb", "jbil"},
                {{{2, 3, 4}, {2, 4, 5, 3}, {5, 3, 2, 2}}});
  expect_einsum("kj,ik", {"kj", "ik", "ij"}, {{{3, 4}, {2, 3}, {2, 4}}});
  expect_einsum("iij,jkx->ki", {"iij", "jkx", "ki"}, {{{3, 3, 2}, {2, 4, 5}, {4, 3}}});
  expect_einsum("...ij,j...->i...", {"xyij", "jy", "ixy"}, {{{2, 1, 3, 4}, {4, 5}, {3, 2, 5}}});
  expect_einsum("ij,ij->", {"ij", "ij", ""}, {{{3, 4}, {3, 4}, {}}});
}

TEST(Einsum, RefusesSubscriptsThatDoNotFit) {
  const auto refuses = [](std::string_view subscripts, const std::string& words) {
    const cr::expr a = cr::zeros({2, 3}, cr::dtype::f32);
    return fails_with([&] { cr::einsum(subscripts, a, a); }, words);
  };
  EXPECT_TRUE(refuses("ij->i", "two operands"));
  EXPECT_TRUE(refuses("ijk,ij", "does not fit the shape (2, 3)"));
  EXPECT_TRUE(refuses("ij,jk", "j has the extents 3 and 2"));
  EXPECT_TRUE(refuses("ii,jk", "i has the extents 2 and 3"));
  EXPECT_TRUE(refuses("ij,kj->iz", "no operand has the result's z"));
  EXPECT_TRUE(refuses("ij,kj->ii", "i twice"));
  EXPECT_TRUE(refuses("i1,kj", "'1' is not a letter"));
  EXPECT_TRUE(refuses("...j,kj->k", "needs a ..."));
}

}  // namespace
}  // namespace dense

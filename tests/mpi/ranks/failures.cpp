#include "ranks.hpp"

namespace ranks {
namespace {

using support::fails_with;

cr::solve_options jacobi_cg() {
  return {.method = cr::solve_method::cg, .preconditioner = cr::preconditioner::jacobi};
}

// The others are then in a halo exchange, in a sum, or already at the end.
TEST(Failures, ReachRanksWhereverTheyWaitAndLeaveTheCommunicatorUsable) {
  on_first(4, [](const mpi::communicator& team) {
    const mpi::matrix a = mpi::poisson(team, {12, 40, 40}, {}, cr::default_device());
    const cr::linear_operator product = a.as_operator();
    const cr::array x = part_of(support::small_integers(a.shape()[0]), a.own_rows());
    const complexes expected = host_sparse::numbers_of(mpi::matmul(a, x));
    for (int trial = 0; trial < 12; ++trial) {
      const auto fail_before = [&](int stage) {
        if (team.rank() == trial % 4 && stage == trial / 4) throw cr::input_error("on purpose");
      };
      const auto work = [&] {
        fail_before(0);
        product(x);
        fail_before(1);
        product.sum_across(x);
        fail_before(2);
      };
      EXPECT_TRUE(fails_with([&] { team.together(work); }, "on purpose"));
      EXPECT_TRUE(host_sparse::numbers_of(mpi::matmul(a, x)) == expected);
    }
  });
}

TEST(Failures, SomeRanksCatchWhatOthersDoNot) {
  on_first(3, [](const mpi::communicator& team) {
    for (const bool fails_inside : {false, true}) {
      const auto fail_on_last = [&](bool is_inside) {
        if (team.rank() == 2 && is_inside == fails_inside) throw cr::input_error("on purpose");
      };
      const auto work = [&] {
        fail_on_last(false);
        try {
          team.together([&] { fail_on_last(true); });
        } catch (const cr::input_error&) {
          if (team.rank() == 1) throw;
        }
        team.traffic();
      };
      EXPECT_TRUE(fails_with([&] { team.together(work); }, "on purpose"));
    }
  });
}

TEST(Failures, ABuildThatFailsOnOneRank) {
  on_first(3, [](const mpi::communicator& team) {
    const mpi::matrix a = mpi::poisson(team, {12, 10, 10}, {}, cr::default_device());
    cr::solve_options options = jacobi_cg();
    options.preconditioner = cr::linear_operator(a.block().shape(), [&](const cr::expr& r) {
      if (team.rank() == 1) cr::program::from_source("kernel void f() { misspelt(); }");
      return r;
    });
    const cr::array b = part_of(complexes(1200, 1), a.own_rows());
    EXPECT_TRUE(fails_with([&] { mpi::solver(a, options, 0).solve(b); }, "misspelt"));
  });
}

// Whether a solve fits in this much device memory on the last rank.
bool fits(const mpi::communicator& team, std::int64_t bytes) {
  const cr::device home =
      cr::open_device("", {.memory_limit = team.rank() + 1 == team.size() ? bytes : 0});
  try {
    const mpi::matrix a = mpi::poisson(team, {48, 20, 20}, {}, home);
    mpi::solve(a, cr::from_host(std::vector(a.own_rows().size(), 1.0), home), jacobi_cg());
  } catch (const cr::out_of_memory&) {
    return false;
  }
  return true;
}

TEST(Failures, WhatRunsOutOfMemoryFitsOnTwiceTheRanks) {
  for (const int count : {1, 2}) {
    const std::int64_t limit = 3'000'000 / count;
    on_first(count, [&](const mpi::communicator& team) { EXPECT_FALSE(fits(team, limit)); });
    on_first(2 * count, [&](const mpi::communicator& team) { EXPECT_TRUE(fits(team, limit)); });
  }
}

TEST(Failures, InputThatOneRankGetsWrong) {
  on_first(3, [](const mpi::communicator& team) {
    const bool is_wrong = team.rank() == 2;
    const std::vector<std::int64_t> offsets{0, 1};
    const std::vector<std::int64_t> indices{is_wrong ? 3 : 0};
    EXPECT_TRUE(
        fails_with([&] { mpi::matrix::from_csr(team, 3, offsets, indices, cr::from_host({1.0})); },
                   "column 3 is not among the 3"));

    const mpi::matrix a = mpi::poisson(team, {12, 10, 10}, {}, cr::default_device());
    EXPECT_TRUE(fails_with([&] { mpi::solver(a, {.atol = is_wrong ? 1.0 : 0.0}); },
                           "the options must be the same"));
    const cr::array b = cr::from_host(std::vector(is_wrong ? 399 : 400, 1.0));
    EXPECT_TRUE(fails_with([&] { mpi::solve(a, b, jacobi_cg()); }, "1199 rows in all"));
  });
}

}  // namespace
}  // namespace ranks

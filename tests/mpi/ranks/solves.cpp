#include "ranks.hpp"

namespace ranks {
namespace {

using cr::solve_method;
using enum cr::preconditioner;

// The iterations on 1, 2, 3 and 4 ranks.
std::vector<std::int64_t> solve_file(const std::filesystem::path& path,
                                     const cr::solve_options& options) {
  const cr::sparse_matrix single = cr::read_sparse(path);
  const host_sparse whole = host_sparse::of(single);
  const complexes b = whole.times(support::small_integers(whole.columns));
  std::vector<std::int64_t> iterations;
  for (int count = 1; count <= 4; ++count) {
    on_first(count, [&](const mpi::communicator& team) {
      const mpi::matrix a = mpi::read_sparse(team, path, {}, cr::default_device());
      EXPECT_EQ(a.shape(), single.shape());
      EXPECT_EQ(a.nnz(), single.nnz());
      const cr::solve_result s = mpi::solve(a, part_of(b, a.own_rows(), a.dtype()), options);
      const double residual = residual_of(whole, a, s.x, b);
      EXPECT_LE(residual, 1e-8);
      EXPECT_NEAR(s.residual, residual, residual / 100);
      iterations.push_back(s.iterations);
    });
  }
  return iterations;
}

// Only rank 0 takes part in all the solves. One rank runs the solver for a single device.
TEST(Solves, PositiveDefiniteMatricesTakeAsManyIterationsAsOnOneDevice) {
  DATA_OR_SKIP(folder, "matrices");
  for (const std::string name :
       {"1138_bus", "bcsstk14", "bcsstk18", "nos7", "jnlbrng1", "mhd1280b"}) {
    SCOPED_TRACE(name);
    const std::vector iterations = solve_file(
        folder / (name + ".mtx"), {.method = solve_method::cg, .preconditioner = jacobi});
    for (const std::int64_t count : iterations)
      EXPECT_LE(20 * std::abs(count - iterations.front()), iterations.front());
  }
}

TEST(Solves, ANonsymmetricMatrix) {
  DATA_OR_SKIP(path, "matrices/jpwh_991.mtx");
  solve_file(path, {.method = solve_method::bicgstab, .preconditioner = jacobi});
}

struct grid_problem {
  explicit grid_problem(const cr::dims& grid)
      : whole(host_sparse::of(cr::poisson(grid))), b(support::small_integers(whole.rows)) {}

  cr::solve_result solve(const mpi::matrix& a, const cr::solve_options& options,
                         std::int64_t coarse_size = mpi::default_coarse_size) const {
    cr::solve_result s = mpi::solver(a, options, coarse_size).solve(part_of(b, a.own_rows()));
    EXPECT_LE(residual_of(whole, a, s.x, b), 1e-8);
    return s;
  }

  host_sparse whole;
  complexes b;
};

TEST(Solves, SumsThatFallTogetherShareAnAllReduce) {
  on_first(4, [](const mpi::communicator& team) {
    const mpi::matrix a = mpi::poisson(team, {12, 10, 10}, {}, cr::default_device());
    const cr::array b = part_of(support::small_integers(1200), a.own_rows());
    const auto traffic_of = [&](solve_method method, std::int64_t steps) {
      const mpi::traffic before = team.traffic();
      mpi::solve(a, b,
                 {.method = method,
                  .preconditioner = jacobi,
                  .max_iterations = steps,
                  .throw_on_failure = false});
      return team.traffic() - before;
    };
    for (const auto& [method, products, sums] :
         {std::tuple(solve_method::cg, 1, 2), {solve_method::bicgstab, 2, 3}}) {
      const mpi::traffic step = traffic_of(method, 6) - traffic_of(method, 5);
      EXPECT_EQ(step.all_reduces, sums);
      EXPECT_EQ(step.messages, 6 * products);
      EXPECT_EQ(step.bytes, step.messages * 100 * sizeof(double));
    }
  });
}

TEST(Solves, ARankWithoutRowsFollowsTheAutomaticChoice) {
  on_first(3, [](const mpi::communicator& team) {
    const grid_problem problem({12, 10, 10});
    const cr::solve_result s = problem.solve(spread(team, problem.whole, {0, 0, 600, 1200}), {});
    EXPECT_EQ(s.method, solve_method::cg);
    EXPECT_EQ(s.preconditioner, "jacobi");
  });
}

TEST(Solves, TheCoarseCorrectionKeepsIterationsLevel) {
  std::vector<std::int64_t> with;
  std::vector<std::int64_t> without;
  for (const int count : {2, 4}) {
    on_first(count, [&](const mpi::communicator& team) {
      const cr::dims grid{16, 48};
      const grid_problem problem(grid);
      const mpi::matrix a = mpi::poisson(team, grid, {}, cr::default_device());
      const cr::solve_options options{
          .method = solve_method::cg,
          .preconditioner = cr::make_preconditioner(chebyshev, a.block())};
      with.push_back(problem.solve(a, options).iterations);
      without.push_back(problem.solve(a, options, 0).iterations);
    });
  }
  EXPECT_LE(4 * with.back(), 5 * with.front());
  EXPECT_LE(3 * with.back(), 2 * without.back());
}

TEST(Solves, EveryMethodAndPreconditionerSweep) {
  SKIP_UNLESS_SWEEP();
  on_first(3, [](const mpi::communicator& team) {
    const grid_problem problem({12, 10, 10});
    const mpi::matrix a = spread(team, problem.whole, {0, 650, 650, 1200});
    for (const solve_method method :
         {solve_method::minres, solve_method::gmres, solve_method::fgmres, solve_method::lsqr}) {
      SCOPED_TRACE(name_of(method));
      problem.solve(a, {.method = method, .preconditioner = none});
    }
    for (const cr::preconditioner kind :
         {row_scaling, chebyshev, fsai, ilu0, ic0, parilu, paric, ilut, amg, block_jacobi}) {
      SCOPED_TRACE(name_of(kind));
      problem.solve(a, {.preconditioner = kind});
    }
    problem.solve(
        a, {.method = solve_method::cg, .preconditioner = chebyshev, .mixed_precision = true});
  });
}

}  // namespace
}  // namespace ranks

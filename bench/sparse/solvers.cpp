#include <fmt/core.h>

#include <algorithm>

#include "claret/solve.hpp"
#include "sparse/peers.hpp"

namespace bench {
namespace {

using enum cr::solve_method;

struct system {
  cr::sparse_matrix a;
  host_matrix host = host_matrix::of(a);
  std::vector<double> b = random_doubles(a.rows(), 5);

  static system poisson(std::int64_t n) { return {cr::poisson({n, n, n})}; }
};

// A whole call of `solve`, with its set-up and its check of the true residual.
struct timed_solve {
  double seconds;
  std::int64_t iterations;

  timed_solve(const system& problem, const cr::solve_options& options) {
    const cr::array b = cr::from_host(problem.b);
    cr::solve_result result;
    seconds = time_of([&] { result = cr::solve(problem.a, b, options); });
    iterations = result.iterations;
    const double residual = problem.host.residual(result.x.to_host<double>(), problem.b);
    require(residual <= options.rtol.value_or(1e-8), fmt::format("a residual of {}", residual));
  }

  double per_iteration() const { return seconds / static_cast<double>(iterations); }
  std::string note() const { return fmt::format("{} iterations", iterations); }
};

cr::solve_options plain(cr::solve_method method) {
  return {.method = method, .preconditioner = cr::preconditioner::none};
}

void report_iteration(const std::string& work, const system& problem, cr::solve_method method,
                      bool with_peers) {
  const timed_solve ours(problem, plain(method));
  row measured{.work = work, .seconds = ours.per_iteration(), .note = ours.note()};
  const std::int64_t steps = std::min<std::int64_t>(ours.iterations, 90);
  if (with_peers) {
    measured.peers.push_back(
        {"ViennaCL", viennacl_iteration_seconds(problem.host, problem.b, method, steps)});
  }
  if (with_peers && method == cg && !on_gpu())
    measured.peers.push_back({"Eigen", eigen_cg_iteration_seconds(problem.host, problem.b, steps)});
  report(measured);
}

void report_cg_iteration(std::int64_t n, bool with_peers) {
  report_iteration(fmt::format("CG f64 per iteration, Poisson {}^3", n), system::poisson(n), cg,
                   with_peers);
}

const suite large_cg("S3", [] {
  if (!on_gpu()) return;
  const system problem = system::poisson(160);
  const timed_solve ours(problem, plain(cg));
  const double peer = viennacl_iteration_seconds(problem.host, problem.b, cg, 90);
  report({.work = "CG f64 to 1e-8, Poisson 160^3",
          .seconds = ours.seconds,
          .peers = {{"ViennaCL", peer * static_cast<double>(ours.iterations)}},
          .note = ours.note()});
});

const suite near_large_cg("S3-near", [] {
  if (!on_gpu()) return;
  const timed_solve ours(system::poisson(159), plain(cg));
  report({.work = "CG f64 to 1e-8, Poisson 159^3", .seconds = ours.seconds, .note = ours.note()});
});

const suite small_cg("S4", [] {
  if (!on_gpu()) return;
  for (const std::int64_t n : {24, 23, 25}) report_cg_iteration(n, n == 24);
});

const suite cpu_cg("C3", [] {
  if (on_gpu()) return;
  for (const std::int64_t n : {24, 25, 64, 63}) report_cg_iteration(n, true);
});

const suite mixed_precision("S-mixed", [] {
  const std::int64_t n = on_gpu() ? 160 : 64;
  const system problem = system::poisson(n);
  cr::solve_options options = plain(cg);
  options.rtol = 1e-10;
  const timed_solve full(problem, options);
  options.mixed_precision = true;
  const timed_solve mixed(problem, options);
  report({.work = fmt::format("mixed-precision CG to 1e-10, Poisson {}^3", n),
          .seconds = mixed.seconds,
          .peers = {{"f64 CG", full.seconds}},
          .note = fmt::format("{} against {}", mixed.note(), full.iterations)});
});

const suite nonsymmetric("S-flow", [] {
  const std::int64_t n = on_gpu() ? 128 : 48;
  const system problem{convection_diffusion(n).on_device()};
  for (const cr::solve_method method : {bicgstab, gmres}) {
    report_iteration(fmt::format("{} per iteration, convection-diffusion {}^3", name_of(method), n),
                     problem, method, true);
  }
});

}  // namespace
}  // namespace bench

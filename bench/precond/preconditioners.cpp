#include <fmt/core.h>

#include <array>
#include <cmath>
#include <numbers>

#include "claret/solve.hpp"
#include "harness/bench.hpp"
#include "precond/peers.hpp"
#include "sparse/problems.hpp"

namespace bench {
namespace {

using enum cr::preconditioner;
using cr::solve_method::bicgstab;
using cr::solve_method::cg;

struct problem {
  std::string name;
  cr::sparse_matrix a;
  cr::array b = cr::random::uniform({a.rows()}, 5) * 2 - 1;
};

problem poisson(std::int64_t side) {
  return {fmt::format("Poisson {}^3", side), cr::poisson({side, side, side})};
}

// Finite volumes on a cube, for a diffusion along each axis that varies a hundredfold from place to
// place, and for a swirling flow of this strength, by upwind differences.
cr::sparse_matrix transport(std::int64_t side, const std::array<double, 3>& diffusion,
                            double flow) {
  const cr::sparse_matrix grid = cr::poisson({side, side, side});
  const std::array<std::int64_t, 3> strides{1, side, side * side};
  const auto place = [&](const cr::expr& cell, int axis) {
    return cr::astype(cr::floor_divide(cell, strides.at(axis)) % side, grid.dtype()) / side - 0.5;
  };
  const auto conductivity = [&](const cr::expr& cell) {
    const auto wave = [&](int axis) { return cr::sin(4 * std::numbers::pi * place(cell, axis)); };
    return cr::exp10(wave(0) * wave(1) * wave(2));
  };
  const cr::array row = grid.row_indices();
  const cr::expr step = grid.indices() - row;
  const std::array<cr::expr, 3> velocity{2 * place(row, 1), -2 * place(row, 0), 0.3};
  cr::expr coupling = 0.0;
  for (int axis = 0; axis < 3; ++axis) {
    coupling =
        cr::where(cr::abs(step) == strides.at(axis),
                  diffusion.at(axis) * cr::sqrt(conductivity(row) * conductivity(grid.indices())) +
                      flow * cr::relu(-cr::sign(step) * velocity.at(axis)),
                  coupling);
  }
  const cr::sparse_matrix couplings = grid.with_values(coupling);
  // Each face on the boundary leaks as much as the mean of the cell's other faces.
  const cr::array faces = cr::row_norms(grid, 1) - 6;
  return cr::sparse_matrix::from_diagonal(cr::row_norms(couplings, 1) * 6 / faces) - couplings;
}

// A whole call of `solve`, and the solve alone. The residual is checked on the host.
row measure(const problem& given, cr::solve_method method, cr::preconditioner kind) {
  const cr::solve_options options{.method = method, .preconditioner = kind};
  cr::solve_result result;
  const double whole = time_of([&] { result = cr::solve(given.a, given.b, options); });
  const double residual =
      host_matrix::of(given.a).residual(result.x.to_host<double>(), given.b.to_host<double>());
  require(residual <= 1e-8, fmt::format("a residual of {}", residual));
  return {.work = fmt::format("{} with {}, {}", name_of(method), name_of(kind), given.name),
          .seconds = whole,
          .note = fmt::format("{}: set-up {:.1f} ms, {} iterations in {:.1f} ms",
                              result.preconditioner, 1e3 * result.setup_seconds, result.iterations,
                              1e3 * result.solve_seconds)};
}

row measure_default(const problem& given) {
  return measure(given, cr::solve_method::automatic, automatic);
}

std::int64_t usual_side() { return on_gpu() ? 160 : 48; }

const suite simple_kinds("S5", [] {
  const problem given = poisson(usual_side());
  for (const cr::preconditioner kind : {jacobi, paric}) {
    row measured = measure(given, cg, kind);
    measured.peers.push_back({"ViennaCL", viennacl_cg_seconds(given.a, given.b, kind)});
    report(measured);
  }
});

const suite multigrid("S6", [] {
  const problem given = poisson(usual_side());
  row measured = measure(given, cg, amg);
  // On PoCL, the set-up of its AMG corrupts the heap.
  if (on_gpu()) measured.peers.push_back({"ViennaCL", viennacl_cg_seconds(given.a, given.b, amg)});
  report(measured);
  const cr::solver ready(given.a, {.method = cg, .preconditioner = amg});
  report({.work = "the solve alone", .seconds = time_of([&] { ready.solve(given.b); })});
  report(measure_default(given));
});

const suite multigrid_sizes("S6-sizes", [] {
  for (const std::int64_t side : {32, 64, 159, 256}) {
    if (on_gpu() || side <= 64) report(measure(poisson(side), cg, amg));
  }
});

const suite other_kinds("S-kinds", [] {
  const problem given = poisson(usual_side() - 1);
  for (const cr::preconditioner kind : {jacobi, paric, chebyshev, fsai, ic0})
    report(measure(given, cg, kind));
});

const suite varying("S-varying", [] {
  const std::int64_t side = on_gpu() ? 128 : 40;
  const problem layered{fmt::format("anisotropic {}^3", side), transport(side, {1, 0.1, 0.001}, 0)};
  for (const cr::preconditioner kind : {jacobi, paric, amg}) report(measure(layered, cg, kind));
  report(measure_default(layered));
  for (const double flow : {1.0, 100.0}) {
    const problem carried{fmt::format("flow of {} on {}^3", flow, side),
                          transport(side, {1, 1, 1}, flow)};
    for (const cr::preconditioner kind : {jacobi, parilu, amg})
      report(measure(carried, bicgstab, kind));
    report(measure_default(carried));
  }
});

}  // namespace
}  // namespace bench

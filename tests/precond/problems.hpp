#pragma once

#include <string>

#include "claret/matrix_market.hpp"
#include "claret/solve.hpp"
#include "support/sparse_reference.hpp"

namespace support {

/// Solves for a seeded `x`, and checks on the host that the result tells the truth.
inline cr::solve_result solve_honestly(const cr::sparse_matrix& a, cr::solve_options options = {}) {
  const host_sparse host = host_sparse::of(a);
  const doubles x = random_values(a.columns(), 7);
  const complexes b = host.times({x.begin(), x.end()});
  options.throw_on_failure = false;
  cr::solve_result s = cr::solve(a, host_sparse::array_of(b, a.dtype()), options);
  const double rtol = options.rtol.value_or(has_f64() ? 1e-8 : 1e-5);
  if (s.status == cr::solve_status::converged) {
    EXPECT_LE(host.residual(s.x, b), 1.05 * rtol);
  }
  return s;
}

inline std::int64_t iterations_with(const cr::sparse_matrix& a, cr::solve_method method,
                                    cr::preconditioner kind) {
  const cr::solve_result s = solve_honestly(a, {.method = method, .preconditioner = kind});
  EXPECT_EQ(s.status, cr::solve_status::converged) << cr::name_of(kind);
  EXPECT_EQ(s.attempts.size(), 1);
  return s.iterations;
}

inline cr::sparse_matrix matrix_named(const std::filesystem::path& folder,
                                      const std::string& name) {
  return cr::read_sparse(folder / (name + ".mtx"));
}

}  // namespace support

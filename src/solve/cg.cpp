#include "solve/krylov.hpp"

namespace claret::detail {
namespace {

struct cg_state {
  array x, r, p, rho, residual;
};

}  // namespace

// Preconditioned conjugate gradients (Hestenes and Stiefel, 1952). A step is three launches, which
// pass over the matrix once and over ten vectors.
krylov_result cg(const krylov_problem& problem) {
  const auto step = [&](const cg_state& s) -> cg_state {
    const expr q = problem.A(s.p);
    const expr alpha = s.rho / problem.real_dot(s.p, q);
    const expr r = s.r - alpha * q;
    const expr z = problem.M(r);
    const expr rz = real_vdot(r, z);
    const bool is_plain = z.node() == r.node();
    const auto [rho, rr] = problem.together(rz, is_plain ? rz : real_vdot(r, r));
    return {.x = s.x + alpha * s.p,
            .r = r,
            .p = z + (rho / s.rho) * s.p,
            .rho = rho,
            .residual = sqrt(rr)};
  };
  const expr& b = problem.b;
  const expr z = problem.M(b);
  return run_method(
      problem,
      first_state<cg_state>(zeros_like(b), b, z, problem.real_dot(b, z), problem.number(1)), step);
}

}  // namespace claret::detail

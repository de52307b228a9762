#include <cmath>

#include "solve/krylov.hpp"

namespace claret::detail {
namespace {

struct bicgstab_state {
  array x, r, p, rho, residual;
};

// The residual as usual. After a breakdown, noise of about its length is added, since the residual
// alone may fail in the same way again.
expr shadow_residual(const krylov_problem& problem) {
  const expr& b = problem.b;
  if (problem.breakdowns == 0) return b;
  const expr noise =
      random::uniform(b.shape(), problem.breakdowns, real_type(b.dtype()), b.device()) - 0.5;
  return b + noise * (2 / std::sqrt(static_cast<double>(b.size())));
}

}  // namespace

// BiCGStab (van der Vorst, 1992), preconditioned on the right. A step is five launches, which pass
// over the matrix twice. It stops when rho is lost in rounding, and `refine` starts it anew.
krylov_result bicgstab(const krylov_problem& problem) {
  const expr& b = problem.b;
  const array shadow = shadow_residual(problem);
  const auto step = [&](const bicgstab_state& k) -> bicgstab_state {
    const expr y = problem.M(k.p);
    const expr v = problem.A(y);
    const expr alpha = ratio(k.rho, problem.dot(shadow, v));
    const expr s = k.r - alpha * v;
    const expr z = problem.M(s);
    const expr t = problem.A(z);
    const auto [ts, tt] = problem.together(vdot(t, s), real_vdot(t, t));
    const expr omega = ratio(ts, tt);
    const expr r = s - omega * t;
    const auto [rho, rr] = problem.together(vdot(shadow, r), real_vdot(r, r));
    const expr beta = (rho / k.rho) * (alpha / omega);
    return {.x = k.x + alpha * y + omega * z,
            .r = r,
            .p = r + beta * (k.p - omega * v),
            .rho = where(alpha == 0 || omega == 0, 0, rho),
            .residual = sqrt(rr)};
  };
  const auto stop = [&](const bicgstab_state& k) {
    return is_final(problem, k.residual) || abs(k.rho) <= epsilon_of(b.dtype()) * k.residual;
  };
  auto end = run_steps(
      problem,
      first_state<bicgstab_state>(zeros_like(b), b, b, problem.dot(shadow, b), problem.number(1)),
      step, stop, problem.max_steps);
  return {std::move(end.x), std::move(end.residual), end.steps, end.stopped};
}

}  // namespace claret::detail

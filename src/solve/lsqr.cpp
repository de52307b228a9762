#include "solve/krylov.hpp"

namespace claret::detail {
namespace {

// `u` keeps its length `beta`, which saves a launch. The residual is Paige and Saunders' phi-bar.
struct lsqr_state {
  array x, u, v, w, alpha, beta, rho_bar, residual, operator_norm;
};

}  // namespace

// LSQR (Paige and Saunders, 1982). A step is three launches.
krylov_result lsqr(const krylov_problem& problem) {
  const linear_operator adjoint = problem.A.adjoint();
  const auto length = [&](const expr& vector) { return sqrt(problem.real_dot(vector, vector)); };
  const auto step = [&](const lsqr_state& k) -> lsqr_state {
    const expr u = problem.A(k.v) - (k.alpha / k.beta) * k.u;
    const expr beta = length(u);
    const expr long_v = ratio(1, beta) * adjoint(u) - beta * k.v;
    const expr alpha = length(long_v);
    const expr v = ratio(1, alpha) * long_v;

    const expr rho = hypot(k.rho_bar, beta);
    const expr c = k.rho_bar / rho;
    const expr s = beta / rho;
    return {.x = k.x + (c * k.residual / rho) * k.w,
            .u = u,
            .v = v,
            .w = v - (s * alpha / rho) * k.w,
            .alpha = alpha,
            .beta = beta,
            .rho_bar = -c * alpha,
            .residual = s * k.residual,
            .operator_norm = maximum(k.operator_norm, hypot(k.alpha, beta))};
  };
  // The magnitude of rho-bar is norm(A^H r) / norm(r).
  const auto stop = [&](const lsqr_state& k) {
    return is_final(problem, k.residual) ||
           abs(k.rho_bar) <= problem.normal_target * k.operator_norm;
  };

  const array u = problem.b;
  const expr long_v = adjoint(u);
  const expr alpha = length(long_v);
  const expr v = ratio(1, alpha) * long_v;
  const expr one = problem.number(1);
  auto end = run_steps(
      problem, first_state<lsqr_state>(zeros_like(v), u, v, v, alpha, one, alpha, one, alpha), step,
      stop, problem.max_steps);
  return {std::move(end.x), std::move(end.residual), end.steps, end.stopped,
          std::move(end.operator_norm)};
}

}  // namespace claret::detail

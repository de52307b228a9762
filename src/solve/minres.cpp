#include "solve/krylov.hpp"

namespace claret::detail {
namespace {

// Two Lanczos vectors `v` with their lengths `gamma`, two directions `w`, and two rotations.
struct minres_state {
  array x, v_old, v, z, w_old, w, gamma_old, gamma, c_old, c, s_old, s, eta, residual;
};

}  // namespace

// Preconditioned MINRES (Paige and Saunders, 1975), in the notation of Elman, Silvester and Wathen.
// Its residual is measured in the norm of the preconditioner.
krylov_result minres(const krylov_problem& problem) {
  const auto step = [&](const minres_state& k) -> minres_state {
    const expr scale = 1 / k.gamma;
    const expr q = scale * problem.A(k.z);
    const expr delta = scale * problem.real_dot(k.z, q);
    const expr v = q - (delta * scale) * k.v - (k.gamma / k.gamma_old) * k.v_old;
    const expr z = problem.M(v);
    const expr gamma = sqrt(problem.real_dot(v, z));

    const expr alpha0 = k.c * delta - k.c_old * k.s * k.gamma;
    const expr alpha1 = hypot(alpha0, gamma);
    const expr alpha2 = k.s * delta + k.c_old * k.c * k.gamma;
    const expr alpha3 = k.s_old * k.gamma;
    const expr c = alpha0 / alpha1;
    const expr s = gamma / alpha1;
    const expr w = (1 / alpha1) * (scale * k.z - alpha3 * k.w_old - alpha2 * k.w);
    return {.x = k.x + (c * k.eta) * w,
            .v_old = k.v,
            .v = v,
            .z = z,
            .w_old = k.w,
            .w = w,
            .gamma_old = k.gamma,
            .gamma = gamma,
            .c_old = k.c,
            .c = c,
            .s_old = k.s,
            .s = s,
            .eta = -s * k.eta,
            .residual = s * k.residual};
  };
  const expr& b = problem.b;
  const expr z = problem.M(b);
  const expr gamma = sqrt(problem.real_dot(b, z));
  const expr none = zeros_like(b);
  const expr zero = problem.number(0);
  const expr one = problem.number(1);
  return run_method(problem,
                    first_state<minres_state>(none, none, b, z, none, none, one, gamma, one, one,
                                              zero, zero, gamma, one),
                    step);
}

}  // namespace claret::detail

#include "solve/krylov.hpp"

namespace claret::detail {
namespace {

struct cg_state {
  array x, r, p, rho, residual;
};

// Preconditioned conjugate gradients (Hestenes and Stiefel, 1952). A step is three launches, which
// pass over the matrix once and over ten vectors.
cg_state cg_step(const krylov_problem& problem, const cg_state& s) {
  const expr q = problem.A(s.p);
  const expr alpha = s.rho / problem.real_dot(s.p, q);
  const expr r = s.r - alpha * q;
  const expr z = problem.M(r);
  const auto [rho, rr] = problem.together(real_vdot(r, z), real_vdot(r, r));
  return {.x = s.x + alpha * s.p,
          .r = r,
          .p = z + (rho / s.rho) * s.p,
          .rho = rho,
          .residual = sqrt(rr)};
}

struct plain_cg_state {
  array x, r, p, residual;
  array gain;  // About what `A` scales a vector by; the square of that could overflow.
};

// Without a preconditioner, sums that the product takes along foretell the next residual. That
// saves a launch, and summing it anew in each step keeps it true (Chen and Carson, 2020).
plain_cg_state plain_cg_step(const krylov_problem& problem, const plain_cg_state& s) {
  const expr q = problem.A(s.p);
  const expr w = q * (1 / s.gain);
  const expr rr = real_vdot(s.r, s.r);
  const expr length = (1 / real_vdot(s.p, w)) * rr;  // The planner must meet the product first.
  const expr foretold = rr + length * (length * real_vdot(w, w) - 2 * real_vdot(s.r, w));
  const expr rho = where(foretold < 8 * epsilon_of(rr.dtype()) * rr, 0, foretold);
  const expr r = s.r - length * w;
  return {.x = s.x + (length / s.gain) * s.p,
          .r = r,
          .p = r + (rho / rr) * s.p,
          .residual = sqrt(rho),
          .gain = s.gain};
}

}  // namespace

krylov_result cg(const krylov_problem& problem) {
  const expr& b = problem.b;
  const expr z = problem.M(b);
  const expr one = problem.number(1);
  // The further sums slow a long product by more than a launch costs. Processes must take the same
  // steps, and cannot see each other's preconditioners.
  constexpr std::int64_t most_rows = 500'000;
  if (z.node() == b.node() && b.size() <= most_rows && !problem.A.is_distributed()) {
    const expr gain = real_vdot(b, problem.A(b));
    return run_method(problem, first_state<plain_cg_state>(zeros_like(b), b, b, one, gain),
                      std::bind_front(plain_cg_step, problem));
  }
  return run_method(problem,
                    first_state<cg_state>(zeros_like(b), b, z, problem.real_dot(b, z), one),
                    std::bind_front(cg_step, problem));
}

}  // namespace claret::detail

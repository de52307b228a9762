#include <cmath>

#include "runtime/fail.hpp"
#include "solve/eigen/start.hpp"
#include "solve/krylov.hpp"

namespace claret {
namespace {

// `y` is `A x`, and `value` the Rayleigh quotient of `x`.
struct power_state {
  array x, y, value, residual;
};

power_state state_at(const linear_operator& a, const expr& x) {
  const expr y = a(x);
  const expr value = vdot(x, y);
  return detail::first_state<power_state>(x, y, value, detail::plain_norm(y - value * x));
}

}  // namespace

eigenpair power_iteration(const linear_operator& a, const eigen_options& options) {
  const detail::eigen_start start = detail::start_for("power_iteration", a, options);
  const double rtol = std::max(start.rtol, 16 * detail::epsilon_of(start.vector.dtype()));
  const auto end = iterate(
      state_at(start.scaled, start.vector),
      [&](const power_state& s) { return state_at(start.scaled, s.y / detail::plain_norm(s.y)); },
      [&](const power_state& s) { return !(s.residual > rtol * abs(s.value)); },
      {.max_steps = options.max_products - 1});

  const double residual = end.residual.item<double>();
  if (!std::isfinite(residual)) detail::fail("power_iteration: the operator gives NaN or infinity");
  if (!end.stopped) {
    detail::fail<error>(
        "power_iteration: the residual is still {:.3g} after {} products; two eigenvalues may have "
        "nearly the same magnitude",
        residual * start.unit, end.steps + 1);
  }
  return {end.value * start.unit, end.x, end.steps + 1};
}

}  // namespace claret

#include "array/own_kernel.hpp"
#include "claret/shape.hpp"
#include "solve/basis.hpp"
#include "solve/hessenberg.cl.hpp"
#include "solve/krylov.hpp"

namespace claret::detail {
namespace {

// The Hessenberg matrix as a triangle and the rotations that made it one.
struct small_problem {
  array cosines, sines, triangle, right_side;
};

// `w`, of this `length`, is the next vector of the basis `V`. Flexible GMRES also keeps `Z = M V`.
struct gmres_state {
  array w, length, count, residual;
  small_problem small;
  array V;
  std::vector<array> Z;
};

kernel hessenberg_kernel(const expr& like, std::string_view name) {
  return own_kernel(like.device(), hessenberg_cl, name, {{"T", like.dtype()}});
}

gmres_state first_gmres_state(const krylov_problem& problem, std::int64_t size, bool flexible) {
  const expr& b = problem.b;
  const device home = b.device();
  const dtype type = b.dtype();
  auto start =
      first_state<gmres_state>(b, problem.number(1), zeros({}, dtype::i32, home), problem.number(1),
                               zeros({size}, type, home), zeros({size}, real_type(type), home),
                               zeros({size, size}, type, home),
                               pad(ones({1}, type, home), {{0, size}}), empty_basis(size, b));
  if (flexible) start.Z.push_back(empty_basis(size, b));
  return start;
}

// One cycle of GMRES (Saad and Schultz, 1986), preconditioned on the right, or of its flexible form
// (Saad, 1993). Classical Gram-Schmidt passes over the basis twice in a step. Long cycles would
// lose orthogonality by it, so they do it a second time.
krylov_result gmres_cycle(const krylov_problem& problem, bool flexible) {
  const std::int64_t size = problem.restart;
  const int passes = size > 40 ? 2 : 1;
  const ndrange alone{.global = {1}, .local = {1}};
  const auto step = [&](gmres_state s) {
    const expr v = s.w * (1 / s.length);
    const expr z = problem.M(v);
    s.V.set({s.count}, v);
    if (flexible) s.Z.front().set({s.count}, z);
    s.count = s.count + 1;

    s.w = problem.A(z);
    array column;
    for (int pass = 0; pass < passes; ++pass) {
      const expr h = problem.A.sum_across(basis_dots(s.V, s.count, s.w));
      s.w = s.w - basis_combination(s.V, s.count, h);
      column = pass == 0 ? h : column + h;
    }
    s.length = sqrt(problem.real_dot(s.w, s.w));
    hessenberg_kernel(s.w, "add_column")(
        alone, column, s.length, s.count, size, inout(s.small.cosines), inout(s.small.sines),
        inout(s.small.triangle), inout(s.small.right_side), out(s.residual));
    return s;
  };
  const auto stop = [&](const gmres_state& s) {
    return is_final(problem, s.residual) || s.length == 0;
  };
  const auto end = run_steps(problem, first_gmres_state(problem, size, flexible), step, stop,
                             std::min(size, problem.max_steps));

  array y;
  hessenberg_kernel(end.w, "solve_triangle")(alone, end.small.triangle, end.small.right_side,
                                             end.steps, size, out(y, {size}, end.w.dtype()));
  const expr x = basis_combination(flexible ? end.Z.front() : end.V, end.count, y);
  return {flexible ? x : problem.M(x), end.residual, end.steps, end.stopped};
}

}  // namespace

krylov_result gmres(const krylov_problem& problem) { return gmres_cycle(problem, false); }
krylov_result fgmres(const krylov_problem& problem) { return gmres_cycle(problem, true); }

}  // namespace claret::detail

#include "claret/elementwise.hpp"
#include "runtime/fail.hpp"
#include "solve/preconditioners/factors.hpp"
#include "solve/preconditioners/kinds.hpp"
#include "solve/preconditioners/levels.hpp"
#include "sparse/items.hpp"
#include "sparse/matrix_state.hpp"

// Factors on the pattern of the matrix. Those of a Hermitian matrix are `L D L^H`, so one
// elimination serves LU and Cholesky.
namespace claret::detail {
namespace {

void require_short_rows(std::string_view who, const sparse_matrix& a) {
  const std::int64_t longest = a.state().pattern->longest_row();
  if (longest > longest_factored_row) {
    fail("the preconditioner {} takes rows of up to {} entries, and the matrix has one of {}", who,
         longest_factored_row, longest);
  }
}

// Meijerink and van der Vorst (1977).
linear_operator by_levels(std::string_view who, const sparse_matrix& a, factorisation kind,
                          const preconditioner_options& options) {
  require_short_rows(who, a);
  const level_schedule schedule(a, triangle::lower);
  const auto factor = [&](const sparse_matrix& scaled, int /*failures*/) {
    array packed = scaled.values();
    schedule.launch(elimination_kernel(a, a.dtype(), "factor_levels"), scaled.offsets(),
                    scaled.indices(), inout(packed));
    return scaled.with_values(packed);
  };
  return substitution(factor_with_shifts(who, a, kind, options, factor));
}

// Jacobi's method for `(I + strict) x = b`. It is a fixed polynomial, so Cholesky factors give a
// Hermitian definite operator after any number of sweeps.
expr swept_solve(const sparse_matrix& strict, const expr& b, int sweeps) {
  expr x = b;
  for (int sweep = 0; sweep < sweeps; ++sweep) x = b - matmul(strict, x);
  return x;
}

// Chow and Patel (2015). A sweep reads only the one before, so every run gives the same bits.
linear_operator by_sweeps(std::string_view who, const sparse_matrix& a, factorisation kind,
                          const preconditioner_options& options) {
  require_short_rows(who, a);
  const std::int64_t team = item_kernel::group_size(a.device());
  const auto factor = [&](const sparse_matrix& scaled, int failures) {
    const int damping = failures == 0 ? 1 : 2;
    const array rows = scaled.row_indices();
    array packed = scaled.values();
    for (int sweep = 0; sweep < damping * options.factor_sweeps; ++sweep) {
      array next;
      elimination_kernel(a, a.dtype(), "sweep_factors")(
          ndrange::covering(scaled.nnz(), team), scaled.nnz(), scaled.offsets(), scaled.indices(),
          rows, scaled.values(), packed, 1.0 / damping, out(next, packed.shape(), a.dtype()));
      packed = std::move(next);
    }
    return scaled.with_values(packed);
  };
  return {a.shape(), [factors = factor_with_shifts(who, a, kind, options, factor),
                      sweeps = options.solve_sweeps](const expr& r) {
            const expr y = factors.inverse_pivots * swept_solve(factors.lower, r, sweeps);
            return swept_solve(factors.upper, y, sweeps);
          }};
}

}  // namespace

linear_operator make_ilu0(const sparse_matrix& a, const preconditioner_options& options) {
  return by_levels("ilu0", a, factorisation::lu, options);
}

linear_operator make_ic0(const sparse_matrix& a, const preconditioner_options& options) {
  return by_levels("ic0", a, factorisation::cholesky, options);
}

linear_operator make_parilu(const sparse_matrix& a, const preconditioner_options& options) {
  return by_sweeps("parilu", a, factorisation::lu, options);
}

linear_operator make_paric(const sparse_matrix& a, const preconditioner_options& options) {
  return by_sweeps("paric", a, factorisation::cholesky, options);
}

}  // namespace claret::detail

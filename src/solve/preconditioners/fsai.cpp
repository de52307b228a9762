#include "solve/krylov.hpp"
#include "solve/preconditioners/fsai.cl.hpp"
#include "solve/preconditioners/kinds.hpp"
#include "solve/preconditioners/rows.hpp"

namespace claret::detail {
namespace {

// `(I + strict) A` is nearly an upper triangle, with `pivots` on its diagonal.
struct inverse_factor {
  sparse_matrix strict;
  array pivots;
};

inverse_factor left_factor(const sparse_matrix& a, const array& scales) {
  array values;
  array keeps;
  array pivots;
  row_kernel(a, fsai_cl, "invert_rows")(a.rows(), a.offsets(), a.indices(), a.values(), scales,
                                        least_pivot(a.dtype()), out(values, {a.nnz()}, a.dtype()),
                                        out(keeps, {a.nnz()}, dtype::boolean),
                                        out(pivots, {a.rows()}, a.dtype()));
  return {kept_entries(a.with_values(values), keeps), pivots};
}

}  // namespace

// The factored sparse approximate inverse (Kolotilina and Yeremin, 1993): each row comes from a
// small dense system of its own, and applying it takes two products.
linear_operator make_fsai(const sparse_matrix& a, const preconditioner_options& options) {
  const diagonal_survey survey(a);
  survey.require_full("fsai");
  const array scales = rsqrt(abs(survey.diagonal));
  const inverse_factor left = left_factor(a, scales);
  const sparse_matrix right = a.is_hermitian()
                                  ? adjoint_of(left.strict)
                                  : transpose(left_factor(transpose(a), scales).strict);
  const array inverse_pivots =
      safe_reciprocal(options.positive_definite ? abs(left.pivots) : expr(left.pivots));
  return {a.shape(), [strict = left.strict, inverse_pivots, right](const expr& r) {
            const expr y = inverse_pivots * (r + matmul(strict, r));
            return y + matmul(right, y);
          }};
}

}  // namespace claret::detail

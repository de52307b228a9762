#include "solve/preconditioners/rows.hpp"

#include <string>

#include "claret/elementwise.hpp"
#include "claret/eval.hpp"
#include "claret/reduce.hpp"
#include "claret/shape.hpp"
#include "runtime/fail.hpp"
#include "solve/krylov.hpp"
#include "solve/preconditioners/row_common.cl.hpp"
#include "solve/preconditioners/row_passes.cl.hpp"

namespace claret::detail {
namespace {

enum row_trait : std::uint8_t { not_finite = 1, zero = 2, not_positive = 4, not_negative = 8 };

}  // namespace

item_kernel row_kernel(const sparse_matrix& a, std::string_view source, std::string_view name) {
  return {a.device(), std::string(row_common_cl).append(source), name, {{"T", a.dtype()}}};
}

diagonal_survey::diagonal_survey(const sparse_matrix& a) {
  const dims rows{a.rows()};
  const dtype real = real_type(a.dtype());
  array spreads;
  array traits;
  row_kernel(a, row_passes_cl, "survey_rows")(
      a.rows(), a.offsets(), a.indices(), a.values(), out(diagonal, rows, a.dtype()),
      out(spreads, rows, real), out(traits, rows, dtype::u8));
  const auto occurs = [&](int trait) { return max(astype((traits & trait) != 0, real)); };
  const std::vector found = stack({occurs(not_finite), occurs(zero), occurs(not_positive),
                                   occurs(not_negative), max(spreads)})
                                .to_host<double>();
  if (found[0] != 0) fail("solve: the matrix holds NaN or infinity");
  has_zero = found[1] != 0;
  is_positive = found[2] == 0;
  is_negative = found[3] == 0;
  spread = found[4];
}

void diagonal_survey::require_full(std::string_view who) const {
  if (!has_zero) return;
  fail("the preconditioner {} divides by the diagonal, which is zero in row {}", who,
       argmax(diagonal == 0).item<std::int64_t>());
}

expr safe_reciprocal(const expr& values) { return 1 / where(values == 0, 1, values); }

sparse_matrix adjoint_of(const sparse_matrix& a) { return conj(transpose(a)); }

}  // namespace claret::detail

#include "linalg/eigh.hpp"

#include "claret/elementwise.hpp"
#include "claret/linalg.hpp"
#include "linalg/householder.hpp"
#include "linalg/operands.hpp"
#include "linalg/small/small.hpp"
#include "linalg/tridiagonalise.hpp"

namespace claret {
namespace detail {
namespace {

eigensystem by_reduction(const block& a, bool with_vectors) {
  const reflectors q = reflectors::allocate(a, a.rows(), a.rows());
  const block inverse_taus = a.similar(a.rows(), 1);
  eigensystem system = tridiagonal_eigensystem(tridiagonalise(a, q, inverse_taus));
  if (!with_vectors) return system;
  assign(a, block::reading(astype(system.vectors.values({a.batches()}), a.dtype())));
  q.couple(inverse_taus);
  q.apply(a);
  return {std::move(system.values), a};
}

eigh_result checked_eigensystem(operand given, const eigh_options& options, bool with_vectors) {
  block& a = given.matrices;
  if (!options.lower) a = a.adjoint();
  const auto require_finite = [&] {
    a = copy_of(a, {.portion = portion::hermitian});
    given.require_finite();
  };
  if (!is_small(a)) {
    require_finite();
    const auto [values, vectors] = eigensystem_of(a, with_vectors);
    return {given.vectors(vectors.real_column(values)), vectors.values(given.batch)};
  }
  const block values = a.similar(a.rows(), 1, real_type(a.dtype()));
  const block vectors = a.similar(a.rows(), a.rows());
  flaws met(a);
  small_eigh(a, met, values, vectors);
  if (met.wait().not_finite) require_finite();
  return {given.vectors(values), vectors.values(given.batch)};
}

}  // namespace

eigensystem eigensystem_of(const block& a, bool with_vectors) {
  if (a.empty()) return {{}, a};
  const std::vector<double> scales = normalise(a);
  eigensystem system = by_reduction(a, with_vectors);
  for (std::size_t index = 0; index < system.values.size(); ++index) {
    system.values[index] *= scales[index / a.rows()];
  }
  return system;
}

}  // namespace detail

eigh_result eigh(const expr& a, const eigh_options& options) {
  return detail::checked_eigensystem(detail::operand::square("eigh", a), options, true);
}

array eigvalsh(const expr& a, const eigh_options& options) {
  return detail::checked_eigensystem(detail::operand::square("eigvalsh", a), options, false)
      .eigenvalues;
}

}  // namespace claret

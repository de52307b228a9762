#include "claret/preconditioner.hpp"

#include <array>

#include "claret/elementwise.hpp"
#include "solve/named.hpp"

namespace claret {
namespace {

linear_operator make_identity(const sparse_matrix& a, const preconditioner_options& /*options*/) {
  return linear_operator::identity(a.rows());
}

linear_operator make_jacobi(const sparse_matrix& a, const preconditioner_options& options) {
  const expr d = options.positive_definite ? abs(diagonal(a)) : diagonal(a);
  const array inverse = 1 / where(d == 0, 1, d);
  return {a.shape(), [inverse](const expr& r) { return inverse * r; }};
}

struct entry {
  std::string_view name;
  linear_operator (*make)(const sparse_matrix&, const preconditioner_options&);
};

// In the order of `preconditioner`.
constexpr std::array table{entry{"auto", make_jacobi}, entry{"none", make_identity},
                           entry{"jacobi", make_jacobi}};

}  // namespace

std::string_view name_of(preconditioner kind) {
  return table.at(static_cast<std::size_t>(kind)).name;
}

preconditioner preconditioner_named(std::string_view name) {
  return static_cast<preconditioner>(detail::place_named(table, name, "preconditioner"));
}

linear_operator make_preconditioner(preconditioner kind, const sparse_matrix& a,
                                    const preconditioner_options& options) {
  if (a.rows() != a.columns()) {
    detail::fail("the preconditioner {} needs a square matrix, not the shape {}", name_of(kind),
                 to_string(a.shape()));
  }
  return table.at(static_cast<std::size_t>(kind)).make(a, options);
}

}  // namespace claret

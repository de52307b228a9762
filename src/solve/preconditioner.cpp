#include "claret/preconditioner.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "claret/elementwise.hpp"
#include "solve/named.hpp"
#include "solve/options.hpp"
#include "solve/preconditioners/kinds.hpp"
#include "solve/preconditioners/rows.hpp"
#include "solve/strategy.hpp"

namespace claret {
namespace {

using detail::fail;

linear_operator make_automatic(const sparse_matrix& a, const preconditioner_options& options) {
  const solve_method method =
      options.positive_definite ? solve_method::minres : solve_method::automatic;
  return make_preconditioner(
      detail::approaches_for(a, method, preconditioner::automatic).front().kind, a, options);
}

linear_operator make_identity(const sparse_matrix& a, const preconditioner_options& /*options*/) {
  return linear_operator::identity(a.rows());
}

linear_operator dividing_by(const expr& divisors) {
  const array inverse = detail::safe_reciprocal(divisors);
  return {{inverse.size(), inverse.size()}, [inverse](const expr& r) { return inverse * r; }};
}

linear_operator make_jacobi(const sparse_matrix& a, const preconditioner_options& options) {
  return dividing_by(options.positive_definite ? abs(diagonal(a)) : diagonal(a));
}

linear_operator make_row_scaling(const sparse_matrix& a,
                                 const preconditioner_options& /*options*/) {
  return dividing_by(row_norms(a));
}

struct entry {
  std::string_view name;
  detail::preconditioner_maker* make;
};

// In the order of `preconditioner`.
constexpr std::array table{entry{"auto", make_automatic},
                           entry{"none", make_identity},
                           entry{"jacobi", make_jacobi},
                           entry{"row_scaling", make_row_scaling},
                           entry{"chebyshev", detail::make_chebyshev},
                           entry{"fsai", detail::make_fsai},
                           entry{"ilu0", detail::make_ilu0},
                           entry{"ic0", detail::make_ic0},
                           entry{"parilu", detail::make_parilu},
                           entry{"paric", detail::make_paric},
                           entry{"ilut", detail::make_ilut},
                           entry{"amg", detail::make_amg},
                           entry{"block_jacobi", detail::make_block_jacobi}};

}  // namespace

void detail::check_preconditioning(const preconditioner_options& options) {
  const auto require_up_to = [](double most, std::string_view name, double value) {
    if (std::isnan(value) || value < 0 || value > most)
      fail("the preconditioner's {} is {}, but must be from 0 to {}", name, value, most);
  };
  require_up_to(8, "degree", options.degree);
  require_up_to(128, "block_size", options.block_size);
  require_up_to(1000, "factor_sweeps", options.factor_sweeps);
  require_up_to(100, "solve_sweeps", options.solve_sweeps);
  require_up_to(1, "drop_tolerance", options.drop_tolerance);
  require_up_to(max_sparse_size, "fill", options.fill);
}

std::string_view name_of(preconditioner kind) { return table.at(std::to_underlying(kind)).name; }

preconditioner preconditioner_named(std::string_view name) {
  return static_cast<preconditioner>(detail::place_named(table, name, "preconditioner"));
}

linear_operator make_preconditioner(preconditioner kind, const sparse_matrix& a,
                                    const preconditioner_options& options) {
  if (a.rows() != a.columns()) {
    fail("the preconditioner {} needs a square matrix, not the shape {}", name_of(kind),
         to_string(a.shape()));
  }
  detail::check_preconditioning(options);
  if (a.rows() == 0) return make_identity(a, options);
  return table.at(std::to_underlying(kind)).make(a, options);
}

}  // namespace claret

#include "solve/krylov.hpp"

#include <array>

#include "claret/shape.hpp"
#include "solve/named.hpp"

namespace claret {
namespace {

struct method_row {
  std::string_view name;
  detail::krylov_method run;
};

// In the order of `solve_method`.
constexpr std::array methods{
    method_row{"auto", nullptr},          method_row{"cg", detail::cg},
    method_row{"minres", detail::minres}, method_row{"bicgstab", detail::bicgstab},
    method_row{"gmres", detail::gmres},   method_row{"fgmres", detail::fgmres},
    method_row{"lsqr", detail::lsqr},     method_row{"direct", nullptr}};

}  // namespace

std::string_view name_of(solve_method method) {
  return methods.at(static_cast<std::size_t>(method)).name;
}

solve_method method_named(std::string_view name) {
  return static_cast<solve_method>(detail::place_named(methods, name, "method"));
}

std::string_view name_of(solve_status status) {
  constexpr std::array names{"converged", "max_iterations", "stagnated",
                             "breakdown", "singular",       "cancelled"};
  return names.at(static_cast<std::size_t>(status));
}

detail::krylov_method detail::implementation_of(solve_method method) {
  return methods.at(static_cast<std::size_t>(method)).run;
}

std::pair<expr, expr> detail::krylov_problem::together(const expr& first,
                                                       const expr& second) const {
  if (!A.is_distributed()) return {first, second};
  const expr both = A.sum_across(stack({first, second}));
  return {both(0), real(both(1))};
}

}  // namespace claret

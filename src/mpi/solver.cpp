#include "mpi/matrix_state.hpp"

namespace claret::mpi {
namespace {

using detail::channel;
using detail::reject;

template <class... Values>
std::vector<double> as_doubles(Values... values) {
  return {static_cast<double>(values)...};
}

// All that decides which messages are sent.
std::vector<double> choices_in(const solve_options& options, std::int64_t coarse_size) {
  const auto* const kind = std::get_if<preconditioner>(&options.preconditioner);
  return as_doubles(options.method, kind != nullptr ? static_cast<int>(*kind) : -1,
                    options.rtol.value_or(-1), options.atol, options.max_iterations.value_or(-1),
                    options.restart, options.mixed_precision, coarse_size);
}

// Any rank may have a callback, and any of those may cancel.
solve_callback shared_callback(const communicator& ranks, const solve_callback& own) {
  if (ranks.channel()->total(own ? 1 : 0) == 0) return {};
  return [ranks, own](const solve_progress& now) {
    return ranks.channel()->total(own && !own(now) ? 1 : 0) == 0;
  };
}

// A block may be square although the matrix is not.
solve_method method_for(const dims& shape, solve_method asked) {
  if (shape[0] == shape[1]) return asked;
  if (asked != solve_method::automatic && asked != solve_method::lsqr)
    reject("solve: only lsqr takes the shape {}, and {} does not", to_string(shape),
           name_of(asked));
  return solve_method::lsqr;
}

void require_rows(channel& ranks, std::string_view what, const expr& own, std::int64_t wanted) {
  const std::int64_t rows = ranks.total(own.ndim() == 0 ? 0 : own.shape()[0]);
  if (rows != wanted) reject("solve: the {} has {} rows in all, and needs {}", what, rows, wanted);
}

}  // namespace

solver::solver(const matrix& a, solve_options options, std::int64_t coarse_size)
    : a_(a), x0_(options.x0) {
  const communicator& ranks = a.state().ranks;
  ranks.together([&] {
    ranks.channel()->require_same("solve: the options", choices_in(options, coarse_size));
    if (!a.state().is_finite) reject("solve: the matrix holds NaN or infinity");
    options.method = method_for(a.shape(), options.method);
    options.callback = shared_callback(ranks, options.callback);
    local_.emplace(a.as_operator(coarse_size), std::move(options));
  });
}

solve_result solver::solve(const expr& b, const array& x0) const {
  return detail::made_together(a_.state().ranks, [&] {
    channel& ranks = *a_.state().ranks.channel();
    ranks.require_same(
        "solve: the form of the right-hand side, and whether there is a start vector,",
        as_doubles(b.dtype(), b.ndim(), b.shape().product(1), x0.has_value()));
    require_rows(ranks, "right-hand side", b, a_.shape()[0]);
    if (x0.has_value()) require_rows(ranks, "start vector", x0, a_.shape()[1]);
    return local_->solve(b, x0);
  });
}

solve_result solve(const matrix& a, const expr& b, const solve_options& options) {
  return solver(a, options).solve(b);
}

}  // namespace claret::mpi

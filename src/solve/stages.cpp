#include "solve/stages.hpp"

#include "claret/creation.hpp"
#include "runtime/fail.hpp"
#include "runtime/stopwatch.hpp"
#include "solve/across.hpp"
#include "solve/options.hpp"
#include "sparse/matrix_state.hpp"

namespace claret::detail {
namespace {

const linear_operator* custom_preconditioner(const solve_options& options) {
  return std::get_if<linear_operator>(&options.preconditioner);
}

// An operator of the user's leaves no preconditioner to choose, just as `none` does.
preconditioner named_preconditioner(const solve_options& options) {
  return custom_preconditioner(options) != nullptr
             ? preconditioner::none
             : std::get<preconditioner>(options.preconditioner);
}

void check_choices(const linear_operator& a, solve_method method, const solve_options& options) {
  const linear_operator* const custom = custom_preconditioner(options);
  const preconditioner kind = named_preconditioner(options);
  const bool is_named = kind != preconditioner::automatic && kind != preconditioner::none;
  if (a.shape()[0] != a.shape()[1] && method != solve_method::lsqr) {
    fail("solve: {} needs a square matrix, not the shape {}; lsqr takes any", name_of(method),
         to_string(a.shape()));
  }
  if ((is_named || custom != nullptr) &&
      (method == solve_method::lsqr || method == solve_method::direct))
    fail("solve: {} takes no preconditioner", name_of(method));
  if (custom != nullptr && custom->shape() != a.shape()) {
    fail("solve: the preconditioner has the shape {}, and the matrix {}",
         to_string(custom->shape()), to_string(a.shape()));
  }
  if (a.is_distributed() && method == solve_method::direct)
    fail("solve: the direct method needs the whole matrix in one process");
  if (local_matrix(a) != nullptr) return;
  if (is_named) fail("solve: the preconditioner {} needs a sparse matrix", name_of(kind));
  if (method == solve_method::direct) fail("solve: the direct method needs a sparse matrix");
}

std::vector<approach> approaches_within(const linear_operator& a, const solve_options& options) {
  solve_method method = options.method;
  if (method == solve_method::automatic && a.shape()[0] != a.shape()[1])
    method = solve_method::lsqr;
  check_choices(a, method, options);
  preconditioner kind = named_preconditioner(options);
  const bool has_entries = local_matrix(a) != nullptr;
  if (!has_entries || method == solve_method::lsqr || method == solve_method::direct)
    kind = preconditioner::none;
  // There is nothing to go by.
  if (!has_entries || (a.shape()[0] == 0 && !a.is_distributed())) {
    if (method == solve_method::automatic) method = solve_method::bicgstab;
    if (kind == preconditioner::automatic) kind = preconditioner::jacobi;
  }
  if (method != solve_method::automatic && kind != preconditioner::automatic)
    return {{method, kind}};
  return approaches_for(a, method, kind);
}

}  // namespace

solver_stages::solver_stages(const linear_operator& a, solve_options options)
    : a_(a), inner_(a), options_(std::move(options)) {
  const stopwatch time;
  check_preconditioning(options_.preconditioning);
  approaches_ = approaches_within(a, options_);
  if (options_.mixed_precision && a.matrix())
    inner_ = astype(*a.matrix(), single_precision(a.matrix()->dtype()));
  prepare(approaches_.front());
  seconds_ = time.seconds();
}

std::string solver_stages::preconditioner_name(const approach& chosen) const {
  return std::string(custom_preconditioner(options_) != nullptr ? "custom" : name_of(chosen.kind));
}

const solver_stages::prepared& solver_stages::prepare(const approach& chosen) const {
  // The other methods can share a preconditioner.
  const bool is_special =
      chosen.method == solve_method::minres || chosen.method == solve_method::direct;
  const std::pair key(chosen.kind, is_special ? chosen.method : solve_method::automatic);
  const std::scoped_lock lock(mutex_);
  if (const auto known = prepared_.find(key); known != prepared_.end()) return known->second;

  const stopwatch time;
  const bool is_own_choice =
      approaches_.size() > 1 && named_preconditioner(options_) == preconditioner::automatic;
  prepared made;
  try {
    made = set_up(chosen);
  } catch (const input_error& refusal) {
    if (!is_own_choice) throw;
    made.refusal = refusal.what();
  } catch (const out_of_memory& refusal) {
    if (!is_own_choice) throw;
    made.refusal = refusal.what();
  }
  if (a_.block()) join_blocks(chosen, made);
  seconds_ += time.seconds();
  return prepared_.emplace(key, std::move(made)).first->second;
}

solver_stages::prepared solver_stages::set_up(const approach& chosen) const {
  if (const linear_operator* const custom = custom_preconditioner(options_)) return {.M = *custom};
  if (chosen.method == solve_method::direct) return {.lu = host_lu(*a_.matrix())};
  if (chosen.kind == preconditioner::none) return {.M = linear_operator::identity(a_.shape()[1])};

  sparse_matrix matrix = *local_matrix(inner_);
  if (options_.mixed_precision && a_.block())
    matrix = astype(matrix, single_precision(matrix.dtype()));
  preconditioner_options wanted = options_.preconditioning;
  wanted.positive_definite |= chosen.method == solve_method::minres;
  const linear_operator m = make_preconditioner(chosen.kind, matrix, wanted);
  // Matrices are laid out for products when the first is written down, which is set-up too.
  m(zeros({matrix.rows()}, matrix.dtype(), matrix.device()));
  matrix.device().wait();
  return {.M = m};
}

// What one process refuses, all refuse.
void solver_stages::join_blocks(const approach& chosen, prepared& made) const {
  if (count_across(a_, {made.M ? 0.0F : 1.0F}, a_.block()->matrix.device()).front() > 0) {
    if (made.M) made = {.refusal = "it does not suit the rows of another process"};
    return;
  }
  // Scalings lose nothing by the split, and the coupling is definite only if the matrix is.
  using enum preconditioner;
  const bool is_scaling =
      custom_preconditioner(options_) == nullptr &&
      (chosen.kind == none || chosen.kind == jacobi || chosen.kind == row_scaling);
  if (is_scaling || chosen.method == solve_method::minres || !a_.block()->couple) return;
  made.M = linear_operator(a_.shape(), a_.block()->couple(*made.M));
}

prepared_system solver_stages::system_for(const approach& chosen) const {
  return {a_, chosen.method, inner_, prepare(chosen).M.value(), options_.mixed_precision};
}

}  // namespace claret::detail

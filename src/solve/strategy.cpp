#include "solve/strategy.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "solve/across.hpp"
#include "solve/preconditioners/rows.hpp"

namespace claret::detail {
namespace {

using enum preconditioner;

enum finding : std::uint8_t {
  rows,
  many_entries,
  zero_diagonal,
  not_positive,
  not_negative,
  weak_diagonal
};

// A number for each finding, which adds up over processes.
std::vector<float> findings_in(const sparse_matrix& a) {
  std::vector<float> found(weak_diagonal + 1);
  if (a.rows() == 0) return found;
  const diagonal_survey survey(a);
  found[rows] = static_cast<float>(a.rows());
  found[many_entries] = a.nnz() > 5'000'000 ? 1 : 0;
  found[zero_diagonal] = survey.has_zero ? 1 : 0;
  found[not_positive] = survey.is_positive ? 0 : 1;
  found[not_negative] = survey.is_negative ? 0 : 1;
  // With a spread under 0.95, Jacobi leaves a condition number under 40.
  found[weak_diagonal] = survey.spread >= 0.95 ? 1 : 0;
  return found;
}

struct matrix_traits {
  bool is_hermitian;
  bool may_be_definite;
  bool has_diagonal;
  bool suits_multigrid;  // Whether that is likely to beat Jacobi, its set-up included.
  bool suits_host;       // Whether the host can factor it incompletely in seconds.

  explicit matrix_traits(const linear_operator& a) {
    const sparse_matrix& local = *local_matrix(a);
    const std::vector found = count_across(a, findings_in(local), local.device());
    is_hermitian = a.block() ? a.block()->is_hermitian : local.is_hermitian();
    may_be_definite = is_hermitian && (found[not_positive] == 0 || found[not_negative] == 0);
    has_diagonal = found[zero_diagonal] == 0;
    suits_multigrid = has_diagonal && found[rows] >= 1'000'000 && found[weak_diagonal] > 0;
    suits_host = found[many_entries] == 0;
  }
};

preconditioner most_robust_for(const matrix_traits& matrix) {
  return matrix.suits_host ? ilut : parilu;
}

// From the cheapest that is likely to do to the most robust. Jacobi is always among them, since the
// others may not fit in memory.
std::vector<preconditioner> preconditioners_for(solve_method method, const matrix_traits& matrix) {
  std::vector<preconditioner> kinds;
  const auto add_if = [&](bool suits, preconditioner kind) {
    if (suits) kinds.push_back(kind);
  };
  const bool is_general = method != solve_method::cg && method != solve_method::minres;
  const bool takes_multigrid =
      is_general ? matrix.has_diagonal : method == solve_method::cg && matrix.may_be_definite;
  const bool is_multigrid_first = takes_multigrid && matrix.suits_multigrid;
  add_if(!is_multigrid_first, jacobi);
  add_if(takes_multigrid, amg);
  add_if(method == solve_method::cg && matrix.may_be_definite, fsai);
  add_if(is_general, most_robust_for(matrix));
  add_if(is_multigrid_first, jacobi);
  return kinds;
}

std::vector<solve_method> methods_for(const matrix_traits& matrix, preconditioner kind) {
  if (!matrix.is_hermitian || kind == ilut) return {solve_method::bicgstab, solve_method::gmres};
  std::vector<solve_method> methods;
  if (matrix.may_be_definite) methods.push_back(solve_method::cg);
  if (kind != amg) methods.push_back(solve_method::minres);
  methods.push_back(solve_method::gmres);
  return methods;
}

}  // namespace

std::vector<approach> approaches_for(const linear_operator& a, solve_method method,
                                     preconditioner kind) {
  const matrix_traits matrix(a);
  std::vector<approach> all;
  const auto add_each_preconditioner = [&](solve_method with) {
    for (const preconditioner each : preconditioners_for(with, matrix)) all.push_back({with, each});
  };
  if (kind != preconditioner::automatic) {
    for (const solve_method each : methods_for(matrix, kind)) all.push_back({each, kind});
  } else if (method != solve_method::automatic) {
    add_each_preconditioner(method);
  } else {
    if (matrix.may_be_definite) add_each_preconditioner(solve_method::cg);
    add_each_preconditioner(matrix.is_hermitian ? solve_method::minres : solve_method::bicgstab);
    all.push_back({solve_method::gmres, most_robust_for(matrix)});
    if (!a.is_distributed()) all.push_back({solve_method::direct, none});
  }
  return all;
}

bool forecast::is_promising(const solve_progress& now) {
  constexpr std::int64_t least_evidence = 120;
  constexpr double patience = 1000;
  const double best = std::fmin(now.residual, best_.empty() ? INFINITY : best_.back().residual);
  best_.push_back({now.iterations, best});
  const solve_progress& halfway = best_[(best_.size() - 1) / 2];
  if (now.iterations < least_evidence || best_.size() < 2 || best <= target_) return true;

  const double rate =
      std::log(halfway.residual / best) / static_cast<double>(now.iterations - halfway.iterations);
  const double remaining =
      rate > 0 ? std::log(best / target_) / rate : std::numeric_limits<double>::infinity();
  iterations_ = static_cast<double>(now.iterations) + remaining;
  // Near the end, a new start would cost more than it saves.
  return iterations_ <= patience || remaining <= patience / 4;
}

}  // namespace claret::detail

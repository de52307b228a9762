#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "claret/shape.hpp"
#include "runtime/fail.hpp"
#include "solve/across.hpp"
#include "solve/krylov.hpp"
#include "solve/options.hpp"
#include "solve/stages.hpp"

namespace claret::detail {
namespace {

// A residual above this is not put down to rounding alone, however large the answer is.
constexpr double most_rounding_residual = 1e-3;

void require_finite(std::string_view what, const array& values) {
  if (!all(isfinite(values)).item<bool>()) fail("solve: the {} holds NaN or infinity", what);
}

void blame_rounding(solve_result& end) {
  end.status = solve_status::stagnated;
  end.cause = "rounding allows no smaller residual";
  if (end.residual > std::sqrt(epsilon_of(end.x.dtype())))
    end.cause += ", as the matrix is singular or nearly so";
}

class attempts {
 public:
  attempts(const solver_stages& stages, const array& b, const array& x0)
      : stages_(stages), options_(stages.options()), b_(b), x0_(x0) {
    result_.residual = std::numeric_limits<double>::infinity();
  }

  solve_result run() && {
    const std::vector<approach>& all = stages_.approaches();
    const std::size_t first = stages_.favourite;
    bool is_settled = false;
    for (std::size_t turn = 0; turn < all.size() && !is_settled; ++turn)
      is_settled = attempt((first + turn) % all.size(), all.size() > 1);
    // Nothing was quick, so the most promising of those that were cut short gets all the time.
    if (!is_settled && slow_place_) is_settled = attempt(*slow_place_, false);
    if (!result_.x.has_value()) list_refusals();
    if (!is_settled || result_.status == solve_status::singular) name_empty_row();
    return std::move(result_);
  }

 private:
  // Returns whether no other approach could change the outcome.
  bool attempt(std::size_t place, bool may_give_up) {
    const approach& chosen = stages_.approaches()[place];
    const solver_stages::prepared& made = stages_.prepare(chosen);
    solve_attempt& record = result_.attempts.emplace_back(solve_attempt{
        .method = chosen.method, .preconditioner = stages_.preconditioner_name(chosen)});
    if (!made.refusal.empty()) {
      record.status = solve_status::breakdown;
      record.note = made.refusal;
      return false;
    }
    solve_result end = made.lu ? directly(*made.lu) : iteratively(place, may_give_up);
    const bool is_settled = made.lu || settles(end);
    record.status = end.status;
    record.iterations = end.iterations;
    record.residual = end.residual;
    record.note = end.cause;
    if (end.status == solve_status::converged) stages_.favourite = place;

    result_.method = record.method;
    result_.preconditioner = record.preconditioner;
    result_.status = end.status;
    result_.cause = end.cause;
    result_.iterations += end.iterations;
    result_.history.append_range(end.history);
    if (!result_.x.has_value() || end.residual <= result_.residual) {
      result_.x = std::move(end.x);
      result_.residual = end.residual;
    }
    return is_settled;
  }

  solve_result iteratively(std::size_t place, bool may_give_up) {
    solve_options options = options_;
    if (options.max_iterations) *options.max_iterations -= result_.iterations;
    forecast ahead(may_give_up ? relative_target() : 0);
    bool gave_up = false;
    if (may_give_up || options_.callback) {
      options.callback = [&](const solve_progress& now) {
        if (options_.callback &&
            !options_.callback({result_.iterations + now.iterations, now.residual}))
          return false;
        gave_up = may_give_up && !ahead.is_promising(now);
        return !gave_up;
      };
    }
    // An answer that has gained little may be far off in directions that the residual hides.
    const array& start = result_.residual < 0.1 ? result_.x : x0_;
    solve_result end = refine(stages_.system_for(stages_.approaches()[place]), b_, start, options);
    if (gave_up && end.status == solve_status::cancelled) {
      end.status = solve_status::stagnated;
      end.cause = "too slow";
      if (!slow_place_ || ahead.iterations() < slow_iterations_) {
        slow_place_ = place;
        slow_iterations_ = ahead.iterations();
      }
    }
    return end;
  }

  solve_result directly(const host_lu& lu) const {
    const std::optional<array> x = lu.solve(b_);
    solve_result end{.x = x ? *x : array(zeros_like(b_))};
    const expr norm_r = norm(b_ - stages_.A()(end.x));
    end.residual = where(norm_r == 0, 0, norm_r / norm(b_)).item<double>();
    if (end.residual <= relative_target()) return end;
    if (!std::isfinite(end.residual)) {
      require_finite("matrix", stages_.A().matrix()->values());
      require_finite("right-hand side", b_);
    }
    if (end.residual <= most_rounding_residual) {
      blame_rounding(end);
      return end;
    }
    return {.x = zeros_like(b_),
            .status = solve_status::singular,
            .residual = 1,
            .cause = x ? "the matrix is singular to working precision"
                       : "the matrix is singular: its LU factors have a zero pivot"};
  }

  bool settles(solve_result& end) const {
    if (end.status == solve_status::converged || end.status == solve_status::cancelled) return true;
    if (options_.max_iterations &&
        result_.iterations + end.iterations >= *options_.max_iterations) {
      end.status = solve_status::max_iterations;
      return true;
    }
    const sparse_matrix* const a = local_matrix(stages_.A());
    if (a == nullptr || end.residual > most_rounding_residual) return false;
    // Rounding each element of the exact answer would leave about this much.
    const expr reach = length(matmul(a->with_values(abs(a->values())), abs(end.x))) / length(b_);
    if (end.residual > epsilon_of(b_.dtype()) * reach.item<double>()) return false;
    blame_rounding(end);
    return true;
  }

  [[noreturn]] void list_refusals() const {
    std::string causes;
    for (const solve_attempt& refused : result_.attempts)
      causes += fmt::format("; {}: {}", refused.preconditioner, refused.note);
    fail<error>("solve: no preconditioner could be set up{}", causes);
  }

  void name_empty_row() {
    const std::optional<sparse_matrix>& a = stages_.A().matrix();
    if (!a || result_.method == solve_method::lsqr) return;
    const array is_empty = row_norms(*a, 1) == 0;
    if (!any(is_empty).item<bool>()) return;
    result_.status = solve_status::singular;
    result_.cause = fmt::format("the matrix is singular: row {} is all zero",
                                argmax(is_empty).item<std::int64_t>());
  }

  expr length(const expr& vector) const { return norm_across(stages_.A(), vector); }

  double relative_target() const {
    const double rtol = rtol_for(b_.dtype(), options_.rtol);
    return options_.atol > 0 ? std::max(rtol, options_.atol / length(b_).item<double>()) : rtol;
  }

  const solver_stages& stages_;
  const solve_options& options_;
  const array& b_;
  const array& x0_;
  solve_result result_;
  std::optional<std::size_t> slow_place_;
  double slow_iterations_ = 0;
};

}  // namespace

solve_result solve_in_stages(const solver_stages& stages, const array& b, const array& x0) {
  return attempts(stages, b, x0).run();
}

}  // namespace claret::detail

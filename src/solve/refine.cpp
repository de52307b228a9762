#include "solve/refine.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "claret/shape.hpp"
#include "runtime/fail.hpp"
#include "solve/across.hpp"
#include "solve/krylov.hpp"
#include "solve/options.hpp"
#include "sparse/matrix_state.hpp"

namespace claret::detail {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

// How one run of the method ended, and what its answer is worth.
struct verdict {
  double norm_b;
  double norm_r;
  bool reached;              // By the method's own estimate.
  double normal = infinity;  // norm(A^H r) / (norm(A) norm(r)), for least squares.

  double relative() const { return norm_r == 0 ? 0 : norm_r / norm_b; }
  double error() const { return std::min(relative(), normal); }
};

// Iterative refinement (Wilkinson, 1963) around a Krylov method: solve for the true residual, add
// the correction, and look again. The one loop restarts GMRES and BiCGStab, mends the drift of a
// recurrence, and mixes precisions. Usually it has one round, whose verdict costs one wait.
class refinement {
 public:
  refinement(const prepared_system& system, const array& b, const solve_options& options)
      : system_(system),
        options_(options),
        b_(b),
        inner_type_(system.single_inner ? single_precision(b.dtype()) : b.dtype()),
        rtol_(rtol_for(b.dtype(), options.rtol)),
        max_iterations_(options.max_iterations.value_or(default_iterations(system.A, b.device()))),
        norm_b_(length(b)) {}

  solve_result run(const array& x0) && {
    r_ = b_;
    norm_r_ = norm_b_;
    if (x0.has_value()) move_to(where(norm_b_ == 0, 0, x0));
    std::optional<solve_status> status;
    while (!status) {
      const krylov_result end = run_round();
      const verdict now = judge(end);
      if (!std::isfinite(now.norm_r)) name_bad_input(now, x0);
      status = decide(end, now);
    }
    result_.status = *status;
    if (best_error_ == infinity || (result_.residual > 1 && !x0.has_value())) {
      result_.x = zeros_like(x_);
      result_.residual = 1;
    }
    return std::move(result_);
  }

 private:
  static std::int64_t default_iterations(const linear_operator& a, const device& home) {
    const float unknowns = count_across(a, {static_cast<float>(a.shape()[1])}, home).front();
    return static_cast<std::int64_t>(std::clamp(10 * unknowns, 1e3F, 1e5F));
  }

  expr length(const expr& vector) const { return norm_across(system_.A, vector); }

  void move_to(const expr& x) {
    x_ = x;
    const expr r = b_ - astype(system_.A(x_), b_.dtype());
    std::tie(r_, norm_r_) = eval(r, length(r));
  }

  linear_operator in_inner_type(const linear_operator& op) const {
    const auto typed = [this](const expr& result) {
      if (is_complex(result.dtype()) && !is_complex(inner_type_))
        fail("solve: the preconditioner is complex, but the system is real");
      return astype(result, inner_type_);
    };
    linear_operator result(
        op.shape(), [&op, typed](const expr& x) { return typed(op(x)); },
        [&op, typed](const expr& x) { return typed(op.adjoint()(x)); });
    if (!system_.A.is_distributed()) return result;
    return result.distributed([this](const expr& sums) { return system_.A.sum_across(sums); });
  }

  // Single precision cannot give more in one round, and no precision gives more than its epsilon.
  double least_target() const { return inner_type_ == b_.dtype() ? epsilon_of(inner_type_) : 1e-5; }

  krylov_result run_round() {
    const expr tolerance = margin_ * maximum(rtol_ * norm_b_, options_.atol);
    target_ = astype(where(norm_r_ > 0, maximum(tolerance / norm_r_, least_target()), 1),
                     real_type(inner_type_));
    const linear_operator a = in_inner_type(system_.inner);
    const linear_operator m = in_inner_type(system_.M);
    krylov_problem problem{.A = a,
                           .M = m,
                           .b = astype(r_ / norm_r_, inner_type_),
                           .target = target_,
                           .max_steps = max_iterations_ - result_.iterations,
                           .restart = options_.restart,
                           .normal_target = std::max(margin_ * rtol_, least_target()),
                           .breakdowns = breakdowns_};
    if (options_.history || options_.callback) problem.watch = watcher();
    krylov_result end = implementation_of(system_.method)(problem);
    result_.iterations += end.steps;
    if (end.steps > 0) {
      const expr correction = norm_r_ * astype(end.x, b_.dtype());
      move_to(x_.has_value() ? x_ + correction : correction);
    } else if (!x_.has_value()) {
      move_to(zeros({system_.A.shape()[1]}, b_.dtype(), b_.device()));
    }
    return end;
  }

  std::function<bool(std::span<const double>)> watcher() {
    const double scale = (norm_r_ / norm_b_).item<double>();
    return [this, scale, done = result_.iterations](std::span<const double> residuals) mutable {
      if (residuals.empty()) return true;
      done += std::ssize(residuals);
      for (const double residual : residuals) {
        if (options_.history) result_.history.push_back(scale * residual);
      }
      cancelled_ = options_.callback && !options_.callback({done, scale * residuals.back()});
      return !cancelled_;
    };
  }

  verdict judge(const krylov_result& end) {
    std::vector<expr> wanted{norm_b_, norm_r_, end.residual <= target_};
    if (end.operator_norm.has_value()) {
      wanted.push_back(length(system_.A.adjoint()(r_ / norm_r_)));
      wanted.push_back(end.operator_norm);
    }
    for (expr& number : wanted) number = reshape(astype(number, norm_b_.dtype()), {1});
    const std::vector numbers = concatenate(std::move(wanted)).to_host<double>();
    verdict now{numbers[0], numbers[1], numbers[2] != 0};
    if (end.operator_norm.has_value()) {
      operator_norm_ = std::max(operator_norm_, numbers[4]);
      now.normal = numbers[3] == 0 ? 0 : numbers[3] / operator_norm_;
      now.reached = end.stopped;
    }
    return now;
  }

  void name_bad_input(const verdict& now, const array& x0) const {
    const auto is_spoilt = [&](const expr& values) {
      return system_.A.sum_across(sum(astype(!isfinite(values), dtype::f32))).item<float>() > 0;
    };
    if (!std::isfinite(now.norm_b)) fail("solve: the right-hand side holds NaN or infinity");
    if (x0.has_value() && is_spoilt(x0)) fail("solve: the start vector holds NaN or infinity");
    if (system_.A.matrix() && is_spoilt(system_.A.matrix()->values()))
      fail("solve: the matrix holds NaN or infinity");
  }

  // Nothing, if another round is worth its while.
  std::optional<solve_status> decide(const krylov_result& end, const verdict& now) {
    constexpr int most_idle_rounds = 3;
    constexpr int most_idle_breakdowns = 10;
    const bool converged =
        now.norm_r <= std::max(rtol_ * now.norm_b, options_.atol) || now.normal <= rtol_;
    // A whole cycle of GMRES may gain little, and still get there in the end.
    const bool gained = now.error() < (end.stopped ? 0.5 : 0.999) * best_error_;
    idle_ = gained ? 0 : idle_ + 1;
    if (converged || now.error() < best_error_) {
      best_error_ = now.error();
      result_.x = x_;
      result_.residual = now.relative();
    }

    if (converged) return solve_status::converged;
    if (cancelled_) return solve_status::cancelled;
    if (!std::isfinite(now.norm_r)) return solve_status::breakdown;
    if (result_.iterations >= max_iterations_) return solve_status::max_iterations;
    if (end.stopped && !now.reached) {
      ++breakdowns_;
      const bool can_recover = system_.method == solve_method::bicgstab || gained;
      if (!can_recover || idle_ >= most_idle_breakdowns) return solve_status::breakdown;
      return std::nullopt;
    }
    if (idle_ >= most_idle_rounds) return solve_status::stagnated;
    // The estimate was too hopeful, so the next round aims lower.
    if (now.reached) margin_ = gained ? 0.5 : margin_ / 8;
    return std::nullopt;
  }

  const prepared_system& system_;
  const solve_options& options_;
  const array b_;
  const dtype inner_type_;
  const double rtol_;
  const std::int64_t max_iterations_;
  const array norm_b_;

  array x_, r_, norm_r_, target_;
  solve_result result_;
  double best_error_ = infinity;
  double margin_ = 1;
  double operator_norm_ = 0;
  int idle_ = 0;  // Rounds in a row that have gained next to nothing.
  int breakdowns_ = 0;
  bool cancelled_ = false;
};

}  // namespace

solve_result refine(const prepared_system& system, const array& b, const array& x0,
                    const solve_options& options) {
  return refinement(system, b, options).run(x0);
}

}  // namespace claret::detail

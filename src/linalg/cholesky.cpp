#include "linalg/cholesky.hpp"

#include <algorithm>

#include "claret/linalg.hpp"
#include "linalg/cholesky_panel.cl.hpp"
#include "linalg/small/small.hpp"
#include "linalg/triangular.hpp"

namespace claret {
namespace detail {
namespace {

// On a GPU, a work-item holds a row of the panel in registers.
std::int64_t panel_width(const block& a) {
  if (!a.info().gpu_skeletons && is_small(a)) return a.rows();
  const bool has_room = a.info().gpu_skeletons && a.info().max_work_group_size >= 1024;
  return has_room && a.rows() > 32 && itemsize(a.dtype()) <= 8 ? 64 : 32;
}

class factorisation {
 public:
  // A single panel changes nothing in `a`, and writes all of the factor.
  factorisation(const block& a, flaws& met)
      : width_(panel_width(a)),
        a_(a.rows() <= width_ ? a : copy_of(a)),
        lower_(a.rows() <= width_ ? a.similar(a.rows(), a.rows())
                                  : diagonal_like(a, a.rows(), a.rows(), 0)),
        met_(met) {}

  const block& lower() const { return lower_; }

  void factor_columns(std::int64_t first, std::int64_t count) {
    if (count <= width_) {
      const bool by_rows = a_.info().gpu_skeletons && !is_tiny(a_);
      return by_rows ? factor_panel(first, count) : factor_and_substitute(first, count);
    }
    const std::int64_t half = split_point(count, width_);
    factor_columns(first, half);
    // In strips, so that little of the product lies above the diagonal.
    constexpr std::int64_t strip = 1024;
    for (std::int64_t left = first + half; left < first + count; left += strip) {
      const std::int64_t columns = std::min(strip, first + count - left);
      const block known = lower_.from(left, first).column_range(0, half);
      assign_product(a_.from(left, left).column_range(0, columns), known,
                     known.row_range(0, columns).adjoint(), subtracted);
    }
    factor_columns(first + half, count - half);
  }

 private:
  void factor_and_substitute(std::int64_t first, std::int64_t count) {
    const block square = lower_.part(first, first, count, count);
    small_cholesky(a_.part(first, first, count, count), met_, square, first, a_.columns());
    const block below = lower_.from(first + count, first).column_range(0, count);
    assign(below, a_.from(first + count, first).column_range(0, count));
    solve_lower(square.adjoint().transposed(), below.transposed());
  }

  void factor_panel(std::int64_t first, std::int64_t count) {
    const bool is_one_panel = a_.rows() <= width_ && a_.batches() > 1;
    const std::int64_t own_rows =
        is_one_panel ? 0 : std::min<std::int64_t>(a_.info().max_work_group_size, 128) - width_;
    const std::int64_t below = a_.rows() - first - count;
    const std::int64_t groups = below == 0 ? 1 : ceil_div(below, own_rows);
    const block_kernel factor(a_, {cholesky_panel_cl}, "cholesky_panel",
                              {{"GROUP", width_ + own_rows}, {"WIDTH", width_}});
    factor(groups, a_.from(first, first).column_range(0, count), lower_.from(first, first), groups,
           first, met_.argument());
  }

  std::int64_t width_;
  block a_;
  block lower_;
  flaws& met_;
};

}  // namespace

block cholesky_of(const block& a, flaws& met) {
  factorisation work(a, met);
  if (!a.empty()) work.factor_columns(0, a.columns());
  return work.lower();
}

void solve_cholesky(const block& lower, const block& b) {
  solve_lower(lower, b);
  solve_upper(lower.adjoint(), b);
}

struct cholesky_state {
  cholesky_state(std::string_view operation, const expr& a, bool from_lower)
      : given(operand::square(operation, a)) {
    flaws met(given.matrices);
    given.matrices = cholesky_of(from_lower ? given.matrices : given.matrices.adjoint(), met);
    require_no_flaw(given, met.wait(), "not positive definite: pivot {} is not positive");
  }

  const block& lower() const { return given.matrices; }

  operand given;
};

}  // namespace detail

cho_factor::cho_factor(const expr& a, const cholesky_options& options)
    : state_(std::make_shared<detail::cholesky_state>("cho_factor", a, options.lower)) {}

array cho_factor::lower() const { return state_->lower().values(state_->given.batch); }

array cho_factor::solve(const expr& b) const {
  const detail::block& factor = state_->lower();
  const detail::right_sides sides("cho_solve", state_->given.batch, factor, factor.rows(), b);
  const detail::block x = copy_of(sides.values());
  solve_cholesky(sides.matching(factor), x);
  return sides.solution(x);
}

array cholesky(const expr& a, const cholesky_options& options) {
  const detail::cholesky_state state("cholesky", a, options.lower);
  return (options.lower ? state.lower() : state.lower().adjoint()).values(state.given.batch);
}

}  // namespace claret

#include "linalg/householder.hpp"

#include <algorithm>
#include <ranges>

#include "linalg/panel.hpp"
#include "linalg/panel_registers.cl.hpp"
#include "linalg/qr_registers.cl.hpp"
#include "linalg/qr_team.cl.hpp"
#include "linalg/reflector.cl.hpp"
#include "linalg/team_sums.cl.hpp"
#include "linalg/triangular.hpp"

namespace claret::detail {
namespace {

// Some neighbouring reflectors within one run.
struct span_of_reflectors {
  span_of_reflectors(const reflectors& all, std::int64_t first, std::int64_t count)
      : first(first),
        vectors(all.vectors.part(first, first,
                                 std::min(all.vectors.rows() - first, count + all.band), count)),
        triangle(all.triangles.part(first % all.triangles.rows(), first, count, count)) {}

  void couple(const block& inverse_taus) const {
    assign_product(triangle, vectors.adjoint(), vectors);
    assign(triangle.diagonal(), inverse_taus.row_range(first, vectors.columns()));
  }

  void apply(const block& b, bool adjoint) const {
    if (b.empty()) return;
    const block changed = b.row_range(first, vectors.rows());
    const block weights = product_of(vectors.adjoint(), changed);
    adjoint ? solve_lower(triangle.adjoint(), weights) : solve_upper(triangle, weights);
    assign_product(changed, vectors, weights, subtracted);
  }

  std::int64_t first;
  block vectors;
  block triangle;
};

std::vector<span_of_reflectors> runs_of(const reflectors& all) {
  const std::int64_t length = all.triangles.rows();
  const std::int64_t count = all.vectors.empty() ? 0 : all.vectors.columns();
  std::vector<span_of_reflectors> runs;
  for (std::int64_t first = 0; first < count; first += length) {
    runs.emplace_back(all, first, std::min(length, count - first));
  }
  return runs;
}

void factor_panel(const block& panel, const block& vectors, const block& inverse_taus,
                  const panel_method& method) {
  if (!method.in_registers()) {
    const block_kernel reflect(panel, {team_sums_cl, reflector_cl, qr_team_cl}, "qr_panel",
                               {{"GROUP", method.group}});
    return reflect(1, panel, vectors, inverse_taus);
  }
  const block_kernel reflect(
      panel, {team_sums_cl, reflector_cl, panel_registers_cl, qr_registers_cl}, "qr_steps",
      {{"GROUP", method.group}, {"ITEM_ROWS", method.item_rows}, {"STEPS", method.steps}});
  for_each_lead(panel, method, [&](std::int64_t first, const block& lead, const block& next) {
    reflect(panel.columns() - first, panel, lead, next, first, vectors, inverse_taus);
  });
}

// Recursive QR (Elmroth and Gustavson, 2000) of `count` columns from `first` on, within one run.
void factor_columns(const block& a, const reflectors& q, const block& inverse_taus,
                    std::int64_t first, std::int64_t count) {
  const span_of_reflectors whole(q, first, count);
  const block rest = a.part(first, first, whole.vectors.rows(), count);
  const panel_method method = method_for(rest);
  if (count <= method.width) {
    factor_panel(rest, whole.vectors, inverse_taus.from(first, 0), method);
    return whole.couple(inverse_taus);
  }
  const std::int64_t half = split_point(count, method.width);
  factor_columns(a, q, inverse_taus, first, half);
  span_of_reflectors(q, first, half).apply(a.column_range(first + half, count - half), true);
  factor_columns(a, q, inverse_taus, first + half, count - half);
  assign_product(whole.triangle.from(0, half).row_range(0, half),
                 whole.vectors.from(half, 0).column_range(0, half).adjoint(),
                 whole.vectors.from(half, half));
}

}  // namespace

reflectors reflectors::allocate(const block& like, std::int64_t rows, std::int64_t count) {
  const std::int64_t run_length = like.info().gpu_skeletons ? 512 : 128;
  return {diagonal_like(like, rows, count, 0), like.similar(std::min(run_length, count), count),
          rows};
}

void reflectors::couple(const block& inverse_taus) const {
  for (const span_of_reflectors& run : runs_of(*this)) run.couple(inverse_taus);
}

void reflectors::apply(const block& b) const {
  const std::vector<span_of_reflectors> runs = runs_of(*this);
  for (const span_of_reflectors& run : std::views::reverse(runs)) run.apply(b, false);
}

void reflectors::apply_adjoint(const block& b) const {
  for (const span_of_reflectors& run : runs_of(*this)) run.apply(b, true);
}

block reflectors::matrix(std::int64_t columns) const {
  const block q = diagonal_like(vectors, vectors.rows(), columns, 1);
  const std::vector<span_of_reflectors> runs = runs_of(*this);
  // The columns before a run are still zero in the rows that it changes.
  for (const span_of_reflectors& run : std::views::reverse(runs))
    run.apply(q.from(0, run.first), false);
  return q;
}

qr_blocks householder_qr(const block& a, std::optional<std::int64_t> band) {
  const std::int64_t count = std::min(a.rows(), a.columns());
  reflectors q = reflectors::allocate(a, a.rows(), count);
  q.band = band.value_or(q.band);
  const block inverse_taus = a.similar(count, 1);
  const block divisors = normalise_columns(a);
  for (const span_of_reflectors& run : runs_of(q)) {
    factor_columns(a, q, inverse_taus, run.first, run.vectors.columns());
    run.apply(a.from(0, run.first + run.vectors.columns()), true);
  }
  const block r = copy_of(a.row_range(0, count), {.portion = portion::upper});
  scale_columns(r, divisors);
  return {q, r};
}

}  // namespace claret::detail

#include "linalg/elementary.hpp"

#include <algorithm>
#include <span>

#include "claret/matmul.hpp"
#include "claret/reduce.hpp"
#include "linalg/elementary_tiles.cl.hpp"
#include "linalg/normalise_columns.cl.hpp"
#include "linalg/team_largest.cl.hpp"

namespace claret::detail {
namespace {

// Launches a kernel of elementary_tiles.cl with a work-group for each tile of `target`.
template <class... Arguments>
void for_tiles(std::string_view name, std::int64_t tile_columns, const block& target,
               const Arguments&... arguments) {
  if (target.empty()) return;
  const std::int64_t group = group_for(target);
  const std::int64_t tile_rows = is_crowd(target) ? 8 : group == 1 ? 256 : 32;
  const block_kernel visit(target, {elementary_tiles_cl}, name,
                           {{"GROUP", group}, {"TILE_ROWS", tile_rows}});
  visit(ceil_div(target.rows(), tile_rows) * ceil_div(target.columns(), tile_columns), target,
        tile_columns, arguments...);
}

// For these, a second launch and a plan for each shape would cost more than `matmul` saves.
bool is_small_product(const block& a, const block& b) {
  const std::int64_t depth = a.columns();
  const std::int64_t work = a.rows() * b.columns() * depth;
  if (!a.info().gpu_skeletons) return work <= 1 << 16;
  return depth <= 16 || (depth <= 128 && a.batches() * work <= 1 << 23);
}

}  // namespace

void assign(const block& target, const block& source, const blend& how) {
  for_tiles("assign", 32, target, source, how.factor, how.keep, how.diagonal,
            static_cast<int>(how.portion));
}

block copy_of(const block& source, const blend& how) {
  const block result = source.similar(source.rows(), source.columns());
  assign(result, source, how);
  return result;
}

block diagonal_like(const block& like, std::int64_t rows, std::int64_t columns, double diagonal) {
  const block result = like.similar(rows, columns);
  assign(result, result, {.factor = 0, .diagonal = diagonal});
  return result;
}

block padded(const block& source, std::int64_t rows) {
  const block result = source.similar(rows, source.columns());
  assign(result.row_range(0, source.rows()), source);
  assign(result.from(source.rows(), 0), result, {.factor = 0});
  return result;
}

void assign_product(const block& target, const block& a, const block& b, const blend& how) {
  if (is_small_product(a, b)) {
    for_tiles("assign_product", 8, target, a, b, how.factor, how.keep, how.diagonal);
  } else {
    assign(target, product_of(a, b), how);
  }
}

block product_of(const block& a, const block& b) {
  if (is_small_product(a, b)) {
    const block result = a.similar(a.rows(), b.columns());
    assign_product(result, a, b);
    return result;
  }
  // The transposed product, in row-major order, is the column-major one.
  const dims batch{a.batches()};
  const block result =
      block::reading(matmul(b.transposed().values(batch), a.transposed().values(batch)))
          .transposed();
  return result.where().row_stride == 1 ? result : copy_of(result);
}

void scale_columns(const block& target, const block& factors) {
  for_tiles("scale_columns", 32, target, factors);
}

block normalise_columns(const block& target) {
  const block divisors = target.similar(1, target.columns());
  const block_kernel normalise(target, {team_largest_cl, normalise_columns_cl}, "normalise_columns",
                               {{"GROUP", team_for(target, target.rows())}});
  normalise(target.columns(), target, divisors);
  return divisors;
}

std::vector<double> normalise(const block& target) {
  const std::int64_t columns = target.columns();
  std::vector<double> factors = normalise_columns(target).download();
  std::vector<double> divisors;
  for (auto first = factors.begin(); first != factors.end(); first += columns) {
    divisors.push_back(*std::max_element(first, first + columns));
    for (double& factor : std::span(first, columns)) factor /= divisors.back();
  }
  scale_columns(target, target.upload(factors, 1, columns));
  return divisors;
}

expr frobenius_norms(const block& values) {
  return norm(values.values({values.batches()}), frobenius, {1, 2}, true);
}

std::optional<place> first_not_finite(const block& values) {
  flaws met(values);
  // In the order of memory, unless short rows would leave the tiles nearly empty.
  const bool is_transposed = values.where().column_stride == 1 && values.columns() >= 16;
  for_tiles("find_not_finite", 32, is_transposed ? values.transposed() : values,
            is_transposed ? 1 : 0, met.argument());
  return met.wait().not_finite;
}

}  // namespace claret::detail

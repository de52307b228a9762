#pragma once

#include <optional>

#include "linalg/block_kernel.hpp"

// Whole factorisations of a batch of small matrices, each in one launch. They only read `a`, which
// can have any strides, and write their results to the blocks that follow.
namespace claret::detail {

/// Whether these functions take `a`.
bool is_small(const block& a);

/// Whether they do, and are the faster way to its LU or QR factors.
bool outruns_panels(const block& a);

/// Whether `a` is a batch of which each matrix fits in the registers of one work-item.
bool is_tiny(const block& a);

void small_lu(const block& a, flaws& met, const block& factors, const block& pivots);

/// If `logarithms` has a row, the `values` are the signs.
void small_determinants(const block& a, flaws& met, const block& values, const block& logarithms);

/// These take any `a`, and give nothing if it is too large, or if any pivot or result is flawed;
/// the general method then names it.
std::optional<block> small_solve(const block& a, const block& b);
std::optional<block> small_inverse(const block& a);
std::optional<block> tiny_substitution(const block& triangle, bool is_lower, bool unit_diagonal,
                                       const block& b);

/// These also give nothing if a singular value may be below `rtol` times the largest. For the
/// first, `a` can have any number of rows.
std::optional<block> small_least_squares(block a, block b, double rtol);
std::optional<block> small_pseudo_inverse(const block& a, double rtol);

/// `a` is a square on the diagonal of a matrix of so many `columns`, from row `origin` on.
void small_cholesky(const block& a, flaws& met, const block& lower, std::int64_t origin,
                    std::int64_t columns);

/// The shape of `q`, like that of `u`, chooses reduced or complete factors. These three report
/// that a matrix is not finite, but not where.
void small_qr(const block& a, flaws& met, const block& q, const block& r);

/// From the lower triangle. The `values` are a real column.
void small_eigh(const block& a, flaws& met, const block& values, const block& vectors);

/// `a` must not be wide.
void small_svd(const block& a, flaws& met, const block& u, const block& values, const block& v);

}  // namespace claret::detail

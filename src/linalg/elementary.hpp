#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "linalg/block_kernel.hpp"

// Copies, products and scaling of blocks.
namespace claret::detail {

/// What is read of a source. In the order of elementary_tiles.cl.
enum class portion : std::uint8_t {
  all,
  upper,
  strictly_lower,
  hermitian,  ///< The lower triangle, and its conjugate above the diagonal.
};

/// `target = factor * source + keep * target + diagonal * I`. What has a zero factor is not read.
struct blend {
  double factor = 1;
  double keep = 0;
  double diagonal = 0;
  detail::portion portion = portion::all;
};

inline constexpr blend subtracted{.factor = -1, .keep = 1};

void assign(const block& target, const block& source, const blend& how = {});
block copy_of(const block& source, const blend& how = {});

/// New matrices with `diagonal` on the diagonal, and zeros elsewhere.
block diagonal_like(const block& like, std::int64_t rows, std::int64_t columns, double diagonal);

/// A copy with zeros below it, up to so many rows.
block padded(const block& source, std::int64_t rows);

/// `assign` with the product as the source. The target must not overlap `a` or `b`.
void assign_product(const block& target, const block& a, const block& b, const blend& how = {});
block product_of(const block& a, const block& b);

/// Multiplies each column by its element of the row `factors`.
void scale_columns(const block& target, const block& factors);

/// Divides each contiguous column by the power of two that brings its largest part between 1 and 2,
/// so that sums of squares stay in range. Returns those divisors, as a row.
block normalise_columns(const block& target);

/// As 1 x 1 matrices.
expr frobenius_norms(const block& values);

/// These wait. The first is `normalise_columns` for whole matrices, which must be finite.
std::vector<double> normalise(const block& target);
std::optional<place> first_not_finite(const block& values);

}  // namespace claret::detail

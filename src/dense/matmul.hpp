#pragma once

#include <optional>

#include "claret/matmul.hpp"
#include "dense/tiling.hpp"
#include "graph/node.hpp"

namespace claret::detail {

/// The axes before the last two, and a shape made of such axes and a matrix's.
dims batch_of(const dims& shape);
dims with_matrix(dims batch, std::int64_t rows, std::int64_t columns);

/// `matmul` on the skeleton that `forced` names, for the tuner and the tests.
expr matmul_with(expr a, expr b, const std::optional<tiling>& forced,
                 f16_arithmetic arithmetic = f16_arithmetic::widened);

/// The anchor of a product. In row-major order, `a` has the extents (batches, rows, depth), `b` has
/// (batches, depth, columns), and the result, whatever its `shape`, has (batches, rows, columns).
node_ptr make_product(node_ptr a, node_ptr b, const product_size& size, const dims& shape,
                      const std::optional<tiling>& forced, f16_arithmetic arithmetic);

}  // namespace claret::detail

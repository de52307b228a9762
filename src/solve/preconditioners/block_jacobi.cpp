#include <algorithm>

#include "claret/elementwise.hpp"
#include "claret/linalg.hpp"
#include "claret/reduce.hpp"
#include "claret/shape.hpp"
#include "graph/layout.hpp"
#include "runtime/fail.hpp"
#include "solve/preconditioners/diagonal_blocks.cl.hpp"
#include "solve/preconditioners/kinds.hpp"
#include "solve/preconditioners/rows.hpp"

namespace claret::detail {
namespace {

array inverse_blocks(const sparse_matrix& a, std::int64_t size) {
  const dims shape{ceil_div(a.rows(), size), size, size};
  array blocks;
  row_kernel(a, diagonal_blocks_cl, "diagonal_blocks")(shape[0] * size, a.rows(), size, a.offsets(),
                                                       a.indices(), a.values(),
                                                       out(blocks, shape, a.dtype()));
  try {
    return copy(inv(blocks));
  } catch (const linalg_error& flaw) {
    fail("block_jacobi cannot invert the diagonal blocks of {} rows: {}", size, flaw.what());
  }
}

}  // namespace

linear_operator make_block_jacobi(const sparse_matrix& a, const preconditioner_options& options) {
  const std::int64_t n = a.rows();
  const std::int64_t size = std::clamp<std::int64_t>(options.block_size, 1, n);
  const array inverses = inverse_blocks(a, size);
  return {a.shape(), [=](const expr& r) {
            const expr whole = n % size == 0 ? r : pad(r, {{0, size - (n % size)}});
            return ravel(sum(inverses * reshape(whole, {-1, 1, size}), -1))(slice{0, n});
          }};
}

}  // namespace claret::detail

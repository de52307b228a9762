#include <algorithm>

#include "array/indexing/nonzero.cl.hpp"
#include "array/own_kernel.hpp"
#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/eval.hpp"
#include "claret/reduce.hpp"
#include "claret/shape.hpp"
#include "claret/sort.hpp"
#include "graph/node.hpp"
#include "runtime/fail.hpp"

namespace claret {

array flatnonzero(const expr& a) {
  if (a.node()->traced) {
    detail::fail(
        "inside compile or iterate, no shape can depend on the values, as that of nonzero or of a "
        "masked array does; use where");
  }
  const device target = a.device();
  if (a.size() == 0) return zeros({0}, dtype::i64, target);
  const bool on_gpu = target.info().gpu_skeletons;
  const std::int64_t block = on_gpu ? 16 : 256;
  const expr padded = pad(ravel(astype(a, dtype::boolean)), {{0, -a.size() & (block - 1)}});
  const expr in_blocks = copy(reshape(padded, {-1, block}));
  const auto [flags, counts] = eval(in_blocks, cumsum(sum(in_blocks, 1)));
  const auto total = counts(-1).item<std::int64_t>();
  const std::int64_t group_size = std::min<std::int64_t>(64, target.info().max_work_group_size);
  const bool is_dense = on_gpu && 4 * total > a.size();
  array places;
  detail::own_kernel(target, detail::nonzero_cl, is_dense ? "list_densely" : "list_blocks", {},
                     {{"BLOCK", block}, {"ON_GPU", on_gpu}})(
      ndrange::covering(counts.size(), group_size), flags, counts, counts.size(),
      out(places, {total}, dtype::i64));
  return places;
}

std::vector<array> nonzero(const expr& a) {
  if (a.ndim() == 0) detail::fail("nonzero: the shape () has no axes");
  std::vector<expr> coordinates(a.ndim(), flatnonzero(a));
  for (int axis = a.ndim() - 1; axis > 0; --axis) {
    coordinates[axis - 1] = floor_divide(coordinates[axis], a.shape()[axis]);
    coordinates[axis] = coordinates[axis] - (coordinates[axis - 1] * a.shape()[axis]);
  }
  return eval(std::move(coordinates));
}

}  // namespace claret

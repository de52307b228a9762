#include <algorithm>

#include "array/indexing/nonzero.cl.hpp"
#include "array/own_kernel.hpp"
#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/eval.hpp"
#include "claret/reduce.hpp"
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
  const array counts = cumsum(astype(a, dtype::boolean));
  const auto total = counts(-1).item<std::int64_t>();
  const std::int64_t group_size = std::min<std::int64_t>(256, target.info().max_work_group_size);
  array places;
  detail::own_kernel(target, detail::nonzero_cl, "list_chosen")(
      ndrange::covering(a.size(), group_size), counts, a.size(), out(places, {total}, dtype::i64));
  return places;
}

std::vector<array> nonzero(const expr& a) {
  if (a.ndim() == 0) detail::fail("nonzero: the shape () has no axes");
  std::vector<expr> coordinates(a.ndim(), flatnonzero(a));
  for (int axis = a.ndim() - 1; axis > 0; --axis) {
    coordinates[axis - 1] = floor_divide(coordinates[axis], a.shape()[axis]);
    coordinates[axis] = coordinates[axis] % a.shape()[axis];
  }
  return eval(std::move(coordinates));
}

}  // namespace claret

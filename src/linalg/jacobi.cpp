#include "linalg/jacobi.hpp"

#include <algorithm>
#include <utility>

#include "linalg/block_kernel.hpp"
#include "linalg/jacobi.cl.hpp"

namespace claret::detail {
namespace {

// The rows that the kernel has room for. Less room lets a GPU hold more matrices at once.
std::int64_t room_for(const block& a) {
  if (a.info().gpu_skeletons && a.rows() <= 8) return 8;
  return std::max<std::int64_t>(32, 16 * ceil_div(a.rows(), 16));
}

// The values as a column, and the vectors.
std::pair<block, block> rotate(const block& a, bool is_hermitian) {
  const std::int64_t size = room_for(a);
  const std::int64_t group = std::min(full_group(a.info()), 4 * size);
  const block_kernel jacobi(a, {jacobi_cl}, "jacobi", {{"GROUP", group}, {"SIZE", size}});
  const block values = a.similar(a.rows(), 1);
  const block vectors = a.similar(a.rows(), a.rows());
  jacobi(1, a, is_hermitian ? 1 : 0, values, vectors);
  return {values, vectors};
}

}  // namespace

bool suits_jacobi(const block& a) {
  const std::int64_t size = room_for(a);
  const std::int64_t elements = 2 * size * (size + 4);  // Two matrices and the rotations.
  // The other methods do less arithmetic, but take the matrices of a batch one after another, and
  // cost a GPU many launches.
  const std::int64_t most_alone = a.info().gpu_skeletons ? 48 : 32;
  return a.rows() <= (a.batches() > 1 ? 64 : most_alone) &&
         elements * static_cast<std::int64_t>(itemsize(a.dtype())) <= a.info().local_memory;
}

eigensystem jacobi_eigensystem(const block& a) {
  const auto [values, vectors] = rotate(a, true);
  return {values.download(), vectors};
}

block jacobi_right_vectors(const block& a) { return rotate(a, false).second; }

}  // namespace claret::detail

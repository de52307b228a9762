#include "solve/across.hpp"

#include "claret/elementwise.hpp"
#include "claret/reduce.hpp"
#include "claret/shape.hpp"

namespace claret::detail {

// The squares are summed at three scales, of which one is safe.
expr norm_across(const linear_operator& a, const expr& vector) {
  expr own = norm(vector);
  if (!a.is_distributed()) return own;
  const double scale = own.dtype() == dtype::f64 ? 0x1p600 : 0x1p88;
  const expr scaled = stack({own / scale, own, own * scale});
  const expr sums = a.sum_across(scaled * scaled);
  return where(isinf(sums(1)), sqrt(sums(0)) * scale,
               where(sums(1) < 1 / scale, sqrt(sums(2)) / scale, sqrt(sums(1))));
}

std::vector<float> count_across(const linear_operator& a, std::vector<float> counts,
                                const device& home) {
  if (!a.is_distributed()) return counts;
  return a.sum_across(from_host(counts, home)).to_host<float>();
}

const sparse_matrix* local_matrix(const linear_operator& a) {
  if (a.block()) return &a.block()->matrix;
  return a.matrix() ? &*a.matrix() : nullptr;
}

}  // namespace claret::detail

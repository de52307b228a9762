#include "claret/creation.hpp"

#include "graph/elementwise.hpp"

namespace claret {

expr full(const dims& shape, const scalar& value, std::optional<dtype> type, const device& target) {
  const bool narrows = real_type(value.type) == dtype::f64 && !target.info().f64;
  const dtype single = is_complex(value.type) ? dtype::c64 : dtype::f32;
  const dtype chosen = type.value_or(narrows ? single : value.type);
  scalar held = value.converted(chosen);
  held.type = chosen;
  return expr(make_broadcast(detail::make_scalar(held, target.state()), shape));
}

expr zeros(const dims& shape, std::optional<dtype> type, const device& target) {
  return full(shape, 0.0, type, target);
}

expr ones(const dims& shape, std::optional<dtype> type, const device& target) {
  return full(shape, 1.0, type, target);
}

expr zeros_like(const expr& a) { return zeros(a.shape(), a.dtype(), a.device()); }
expr ones_like(const expr& a) { return ones(a.shape(), a.dtype(), a.device()); }

expr arange(std::int64_t stop, dtype type, const device& target) {
  return expr(
      make_cast(detail::make_iota(target.state(), {std::max<std::int64_t>(stop, 0)}), type));
}

}  // namespace claret

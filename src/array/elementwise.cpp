#include "claret/elementwise.hpp"

#include "array/apply.hpp"

namespace claret {

using detail::apply;

expr astype(expr a, dtype type) { return expr(detail::make_cast(std::move(a).node(), type)); }

expr add(expr a, expr b) { return apply("add", a, b); }
expr subtract(expr a, expr b) { return apply("subtract", a, b); }
expr multiply(expr a, expr b) { return apply("multiply", a, b); }
expr divide(expr a, expr b) { return apply("divide", a, b); }
expr negative(expr a) { return apply("negative", a); }
expr abs(expr a) { return apply("abs", a); }
expr minimum(expr a, expr b) { return apply("minimum", a, b); }
expr maximum(expr a, expr b) { return apply("maximum", a, b); }

expr equal(expr a, expr b) { return apply("equal", a, b); }
expr not_equal(expr a, expr b) { return apply("not_equal", a, b); }
expr less(expr a, expr b) { return apply("less", a, b); }
expr less_equal(expr a, expr b) { return apply("less_equal", a, b); }
expr greater(expr a, expr b) { return apply("less", b, a); }
expr greater_equal(expr a, expr b) { return apply("less_equal", b, a); }
expr isfinite(expr a) { return apply("isfinite", a); }
expr where(expr condition, expr a, expr b) { return apply("where", condition, a, b); }

expr logical_and(expr a, expr b) {
  return astype(std::move(a), dtype::boolean) & astype(std::move(b), dtype::boolean);
}
expr logical_or(expr a, expr b) {
  return astype(std::move(a), dtype::boolean) | astype(std::move(b), dtype::boolean);
}
expr logical_not(expr a) { return ~astype(std::move(a), dtype::boolean); }
expr bitwise_and(expr a, expr b) { return apply("bitwise_and", a, b); }
expr bitwise_or(expr a, expr b) { return apply("bitwise_or", a, b); }
expr invert(expr a) { return apply("invert", a); }

expr real(expr a) { return is_complex(a.dtype()) ? apply("real", a) : std::move(a); }
expr imag(expr a) { return apply("imag", a); }
expr conj(expr a) { return is_complex(a.dtype()) ? apply("conj", a) : std::move(a); }
expr complex(expr real_part, expr imaginary_part) {
  return apply("complex", real_part, imaginary_part);
}

expr sqrt(expr a) { return apply("sqrt", a); }
expr exp(expr a) { return apply("exp", a); }
expr log(expr a) { return apply("log", a); }
expr hypot(expr a, expr b) { return apply("hypot", a, b); }
expr sigmoid(expr a) { return apply("sigmoid", a); }
expr relu(expr a) { return apply("relu", a); }

}  // namespace claret

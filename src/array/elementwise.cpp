#include "claret/elementwise.hpp"

#include <array>

#include "array/apply.hpp"
#include "runtime/fail.hpp"

namespace claret {

using detail::apply;

namespace {

dtype working_type(std::string_view name, const expr& a, const expr& b) {
  return detail::working_type(detail::operation_named(name), std::array{a.node(), b.node()});
}

// A host number that is not an argument of a trace, so that its value may choose the operation.
std::optional<std::complex<double>> known_number(const expr& a) {
  const detail::node& value = *a.node();
  if (value.kind != detail::node_kind::scalar || !value.weak || value.traced) return std::nullopt;
  return value.value.number;
}

expr compare(std::string_view name, expr& a, expr& b) {
  const bool whole = is_integer(a.dtype()) && is_integer(b.dtype());
  if (!whole || !is_inexact(working_type(name, a, b))) return apply(name, a, b);

  // No type holds both u64 and negative numbers, so a negative one decides by itself.
  const bool left = kind_of(a.dtype()) == dtype_kind::signed_integer;
  expr& with_sign = left ? a : b;
  with_sign = astype(std::move(with_sign), dtype::i64);
  expr is_negative = with_sign < 0;
  with_sign = astype(std::move(with_sign), dtype::u64);
  const bool answer = name == "not_equal" || (name != "equal" && left);
  return where(std::move(is_negative), answer, apply(name, a, b));
}

expr truth(expr& a) { return astype(std::move(a), dtype::boolean); }

}  // namespace

expr astype(expr a, dtype type) { return expr(detail::make_cast(std::move(a).node(), type)); }

expr add(expr a, expr b) { return apply("add", a, b); }
expr subtract(expr a, expr b) { return apply("subtract", a, b); }
expr multiply(expr a, expr b) { return apply("multiply", a, b); }
expr divide(expr a, expr b) { return apply("divide", a, b); }
expr negative(expr a) { return apply("negative", a); }
expr square(expr a) { return apply("square", a); }
expr reciprocal(expr a) { return apply("reciprocal", a); }
expr abs(expr a) { return apply("abs", a); }
expr sign(expr a) { return apply("sign", a); }
expr copysign(expr a, expr b) { return apply("copysign", a, b); }

expr power(expr a, expr b) {
  const dtype type = working_type("power", a, b);
  const auto exponent = known_number(b);
  if (exponent == 2.0 && !a.node()->weak) return square(astype(std::move(a), type));
  if (exponent == 3.0 && !a.node()->weak && type != dtype::f16) {
    const expr base = astype(std::move(a), type);
    return square(base) * base;
  }
  if (exponent && exponent->real() < 0 && is_integer(type)) {
    detail::fail("power: integers cannot have the negative power {}", exponent->real());
  }
  return apply("power", a, b);
}

expr floor_divide(expr a, expr b) { return apply("floor_divide", a, b); }
expr remainder(expr a, expr b) { return apply("remainder", a, b); }
expr fmod(expr a, expr b) { return apply("fmod", a, b); }
expr ceil(expr a) { return apply("ceil", a); }
expr floor(expr a) { return apply("floor", a); }
expr trunc(expr a) { return apply("trunc", a); }
expr round(expr a) { return apply("round", a); }

expr minimum(expr a, expr b) { return apply("minimum", a, b); }
expr maximum(expr a, expr b) { return apply("maximum", a, b); }
expr clip(expr a, expr low, expr high) {
  return minimum(maximum(std::move(a), std::move(low)), std::move(high));
}

expr equal(expr a, expr b) { return compare("equal", a, b); }
expr not_equal(expr a, expr b) { return compare("not_equal", a, b); }
expr less(expr a, expr b) { return compare("less", a, b); }
expr less_equal(expr a, expr b) { return compare("less_equal", a, b); }
expr greater(expr a, expr b) { return compare("less", b, a); }
expr greater_equal(expr a, expr b) { return compare("less_equal", b, a); }
expr isfinite(expr a) { return apply("isfinite", a); }
expr isinf(expr a) { return apply("isinf", a); }
expr isnan(expr a) { return apply("isnan", a); }
expr signbit(expr a) { return apply("signbit", a); }
expr where(expr condition, expr a, expr b) { return apply("where", condition, a, b); }

expr logical_and(expr a, expr b) { return truth(a) & truth(b); }
expr logical_or(expr a, expr b) { return truth(a) | truth(b); }
expr logical_xor(expr a, expr b) { return truth(a) ^ truth(b); }
expr logical_not(expr a) { return ~truth(a); }
expr bitwise_and(expr a, expr b) { return apply("bitwise_and", a, b); }
expr bitwise_or(expr a, expr b) { return apply("bitwise_or", a, b); }
expr bitwise_xor(expr a, expr b) { return apply("bitwise_xor", a, b); }
expr left_shift(expr a, expr b) { return apply("left_shift", a, b); }
expr right_shift(expr a, expr b) { return apply("right_shift", a, b); }
expr invert(expr a) { return apply("invert", a); }

expr real(expr a) { return is_complex(a.dtype()) ? apply("real", a) : std::move(a); }
expr imag(expr a) { return apply("imag", a); }
expr conj(expr a) { return is_complex(a.dtype()) ? apply("conj", a) : std::move(a); }
expr angle(expr a) { return atan2(imag(a), real(a)); }
expr complex(expr real_part, expr imaginary_part) {
  return apply("complex", real_part, imaginary_part);
}

expr sqrt(expr a) { return apply("sqrt", a); }
expr rsqrt(expr a) { return apply("rsqrt", a); }
expr cbrt(expr a) { return apply("cbrt", a); }
expr exp(expr a) { return apply("exp", a); }
expr exp2(expr a) { return apply("exp2", a); }
expr exp10(expr a) { return apply("exp10", a); }
expr expm1(expr a) { return apply("expm1", a); }
expr log(expr a) { return apply("log", a); }
expr log2(expr a) { return apply("log2", a); }
expr log10(expr a) { return apply("log10", a); }
expr log1p(expr a) { return apply("log1p", a); }
expr erf(expr a) { return apply("erf", a); }
expr erfc(expr a) { return apply("erfc", a); }
expr hypot(expr a, expr b) { return apply("hypot", a, b); }
expr logaddexp(expr a, expr b) { return apply("logaddexp", a, b); }

expr sin(expr a) { return apply("sin", a); }
expr cos(expr a) { return apply("cos", a); }
expr tan(expr a) { return apply("tan", a); }
expr asin(expr a) { return apply("asin", a); }
expr acos(expr a) { return apply("acos", a); }
expr atan(expr a) { return apply("atan", a); }
expr sinh(expr a) { return apply("sinh", a); }
expr cosh(expr a) { return apply("cosh", a); }
expr tanh(expr a) { return apply("tanh", a); }
expr asinh(expr a) { return apply("asinh", a); }
expr acosh(expr a) { return apply("acosh", a); }
expr atanh(expr a) { return apply("atanh", a); }
expr atan2(expr y, expr x) { return apply("atan2", y, x); }

expr relu(expr a) { return apply("relu", a); }
expr leaky_relu(expr a, expr slope) { return apply("leaky_relu", a, slope); }
expr sigmoid(expr a) { return apply("sigmoid", a); }
expr silu(expr a) { return apply("silu", a); }
expr softplus(expr a) { return apply("softplus", a); }
expr gelu(expr a) { return apply(a.dtype() == dtype::f16 ? "gelu_of_half" : "gelu", a); }
expr gelu_tanh(expr a) { return apply("gelu_tanh", a); }

}  // namespace claret

#pragma once

#include <utility>

#include "claret/array.hpp"

// Operands broadcast and promote as in NumPy 2.
namespace claret {

expr astype(expr a, dtype type);

expr add(expr a, expr b);
expr subtract(expr a, expr b);
expr multiply(expr a, expr b);
expr divide(expr a, expr b);
expr negative(expr a);
expr square(expr a);
expr reciprocal(expr a);
expr abs(expr a);
expr sign(expr a);
expr copysign(expr a, expr b);

/// A negative power of an integer is truncated; a negative host number is refused, as in NumPy.
expr power(expr a, expr b);

/// An integer over 0 gives 0. `remainder` has the sign of `b`, and `fmod` that of `a`.
expr floor_divide(expr a, expr b);
expr remainder(expr a, expr b);
expr fmod(expr a, expr b);

expr ceil(expr a);
expr floor(expr a);
expr trunc(expr a);

/// Halves go to the even neighbour.
expr round(expr a);

/// These pass NaN on.
expr minimum(expr a, expr b);
expr maximum(expr a, expr b);
expr clip(expr a, expr low, expr high);

expr equal(expr a, expr b);
expr not_equal(expr a, expr b);
expr less(expr a, expr b);
expr less_equal(expr a, expr b);
expr greater(expr a, expr b);
expr greater_equal(expr a, expr b);
expr isfinite(expr a);
expr isinf(expr a);
expr isnan(expr a);
expr signbit(expr a);
expr where(expr condition, expr a, expr b);

expr logical_and(expr a, expr b);
expr logical_or(expr a, expr b);
expr logical_xor(expr a, expr b);
expr logical_not(expr a);
expr bitwise_and(expr a, expr b);
expr bitwise_or(expr a, expr b);
expr bitwise_xor(expr a, expr b);
expr left_shift(expr a, expr b);
expr right_shift(expr a, expr b);
expr invert(expr a);

expr real(expr a);
expr imag(expr a);
expr conj(expr a);
expr angle(expr a);
expr complex(expr real_part, expr imaginary_part);

expr sqrt(expr a);
expr rsqrt(expr a);
expr cbrt(expr a);
expr exp(expr a);
expr exp2(expr a);
expr exp10(expr a);
expr expm1(expr a);
expr log(expr a);
expr log2(expr a);
expr log10(expr a);
expr log1p(expr a);
expr erf(expr a);
expr erfc(expr a);
expr hypot(expr a, expr b);
expr logaddexp(expr a, expr b);

expr sin(expr a);
expr cos(expr a);
expr tan(expr a);
expr asin(expr a);
expr acos(expr a);
expr atan(expr a);
expr sinh(expr a);
expr cosh(expr a);
expr tanh(expr a);
expr asinh(expr a);
expr acosh(expr a);
expr atanh(expr a);
expr atan2(expr y, expr x);

expr relu(expr a);
expr leaky_relu(expr a, expr slope = 0.01);
expr sigmoid(expr a);
expr silu(expr a);
expr softplus(expr a);
expr gelu(expr a);

/// The approximation of `gelu` by a hyperbolic tangent.
expr gelu_tanh(expr a);

// NumPy's other spellings.
inline expr arcsin(expr a) { return asin(std::move(a)); }
inline expr arccos(expr a) { return acos(std::move(a)); }
inline expr arctan(expr a) { return atan(std::move(a)); }
inline expr arcsinh(expr a) { return asinh(std::move(a)); }
inline expr arccosh(expr a) { return acosh(std::move(a)); }
inline expr arctanh(expr a) { return atanh(std::move(a)); }
inline expr arctan2(expr y, expr x) { return atan2(std::move(y), std::move(x)); }
inline expr pow(expr a, expr b) { return power(std::move(a), std::move(b)); }

inline expr operator+(expr a, expr b) { return add(std::move(a), std::move(b)); }
inline expr operator-(expr a, expr b) { return subtract(std::move(a), std::move(b)); }
inline expr operator*(expr a, expr b) { return multiply(std::move(a), std::move(b)); }
inline expr operator/(expr a, expr b) { return divide(std::move(a), std::move(b)); }
inline expr operator%(expr a, expr b) { return remainder(std::move(a), std::move(b)); }
inline expr operator-(expr a) { return negative(std::move(a)); }
inline expr operator==(expr a, expr b) { return equal(std::move(a), std::move(b)); }
inline expr operator!=(expr a, expr b) { return not_equal(std::move(a), std::move(b)); }
inline expr operator<(expr a, expr b) { return less(std::move(a), std::move(b)); }
inline expr operator<=(expr a, expr b) { return less_equal(std::move(a), std::move(b)); }
inline expr operator>(expr a, expr b) { return greater(std::move(a), std::move(b)); }
inline expr operator>=(expr a, expr b) { return greater_equal(std::move(a), std::move(b)); }
inline expr operator&&(expr a, expr b) { return logical_and(std::move(a), std::move(b)); }
inline expr operator||(expr a, expr b) { return logical_or(std::move(a), std::move(b)); }
inline expr operator!(expr a) { return logical_not(std::move(a)); }
inline expr operator&(expr a, expr b) { return bitwise_and(std::move(a), std::move(b)); }
inline expr operator|(expr a, expr b) { return bitwise_or(std::move(a), std::move(b)); }
inline expr operator^(expr a, expr b) { return bitwise_xor(std::move(a), std::move(b)); }
inline expr operator<<(expr a, expr b) { return left_shift(std::move(a), std::move(b)); }
inline expr operator>>(expr a, expr b) { return right_shift(std::move(a), std::move(b)); }
inline expr operator~(expr a) { return invert(std::move(a)); }

}  // namespace claret

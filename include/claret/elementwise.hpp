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
expr abs(expr a);
expr minimum(expr a, expr b);
expr maximum(expr a, expr b);

expr equal(expr a, expr b);
expr not_equal(expr a, expr b);
expr less(expr a, expr b);
expr less_equal(expr a, expr b);
expr greater(expr a, expr b);
expr greater_equal(expr a, expr b);
expr isfinite(expr a);
expr where(expr condition, expr a, expr b);

expr logical_and(expr a, expr b);
expr logical_or(expr a, expr b);
expr logical_not(expr a);
expr bitwise_and(expr a, expr b);
expr bitwise_or(expr a, expr b);
expr invert(expr a);

expr real(expr a);
expr imag(expr a);
expr conj(expr a);
expr complex(expr real_part, expr imaginary_part);

expr sqrt(expr a);
expr exp(expr a);
expr log(expr a);
expr hypot(expr a, expr b);
expr sigmoid(expr a);
expr relu(expr a);

inline expr operator+(expr a, expr b) { return add(std::move(a), std::move(b)); }
inline expr operator-(expr a, expr b) { return subtract(std::move(a), std::move(b)); }
inline expr operator*(expr a, expr b) { return multiply(std::move(a), std::move(b)); }
inline expr operator/(expr a, expr b) { return divide(std::move(a), std::move(b)); }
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
inline expr operator~(expr a) { return invert(std::move(a)); }

}  // namespace claret

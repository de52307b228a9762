#include <array>

#include "graph/operations/table.hpp"

namespace claret::detail {
namespace {

using enum typing;

// An operation that leaves whole numbers as they are.
constexpr operation rounding(std::string_view name, std::string_view floating,
                             std::string_view complex = {}) {
  return {.name = name, .boolean = "a", .integer = "a", .floating = floating, .complex = complex};
}

constexpr auto arithmetic_table = std::to_array<operation>({
    {.name = "astype", .rule = cast, .cost = 0},

    {.name = "add",
     .arity = 2,
     .boolean = "a | b",
     .integer = "as_T(as_U(a) + as_U(b))",
     .floating = "a + b",
     .complex = "make_T(a.re + b.re, a.im + b.im)"},
    {.name = "subtract",
     .arity = 2,
     .integer = "as_T(as_U(a) - as_U(b))",
     .floating = "a - b",
     .complex = "make_T(a.re - b.re, a.im - b.im)"},
    {.name = "multiply",
     .arity = 2,
     .boolean = "a & b",
     .integer = "as_T(as_U(a) * as_U(b))",
     .floating = "a * b",
     .complex = "make_T(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re)"},
    // Smith's method (1962), which does not overflow in the square of the divisor.
    {.name = "divide", .arity = 2, .rule = quotient, .cost = 4, .floating = "a / b", .complex = R"(
  const R major = fabs(b.re) >= fabs(b.im) ? b.re : b.im;
  const R ratio = (fabs(b.re) >= fabs(b.im) ? b.im : b.re) / major;
  const R p = fabs(b.re) >= fabs(b.im) ? (R)1.0 : ratio;
  const R q = fabs(b.re) >= fabs(b.im) ? ratio : (R)1.0;
  const R scale = major == 0.0 ? (R)0.0 : b.re * p + b.im * q;
  return make_T((major == 0.0 ? a.re : a.re * p + a.im * q) / scale,
                (major == 0.0 ? a.im : a.im * p - a.re * q) / scale);)"},
    {.name = "negative",
     .integer = "as_T(-as_U(a))",
     .floating = "-a",
     .complex = "make_T(-a.re, -a.im)"},
    {.name = "square",
     .rule = numeric,
     .integer = "$multiply(a, a)",
     .floating = "a * a",
     .complex = "$multiply(a, a)"},
    {.name = "reciprocal",
     .rule = numeric,
     .cost = 4,
     .integer = "$abs(a) == (T)1 ? a : (T)0",
     .floating = "1.0 / a",
     .complex = "$divide(make_T((R)1.0, (R)0.0), a)"},

    // Processors trap on a divisor of 0, and on the least integer over -1.
    {.name = "safe_divisor",
     .integer = "a == (T)0 || a == (T)-1 ? (T)1 : a",
     .unsigned_integer = "max(a, (T)1)"},
    // No processor divides vectors of integers. Half a unit is far more than a float's error.
    {.name = "whole_quotient",
     .arity = 2,
     .integer = "a / b",
     .short_integer = "to_T((to_F(a) + copysign((F)0.5, to_F(a))) / to_F(b))"},
    {.name = "fmod",
     .arity = 2,
     .rule = numeric,
     .cost = slow,
     .integer = "a - $whole_quotient(a, $safe_divisor(b)) * $safe_divisor(b)",
     .floating = "fmod(a, b)"},
    {.name = "remainder",
     .arity = 2,
     .rule = numeric,
     .cost = slow,
     .integer = R"(
  const T rest = $fmod(a, b);
  return rest != (T)0 && (rest < (T)0) != (b < (T)0) ? rest + b : rest;)",
     .floating = R"(
  const T rest = $fmod(a, b);
  return rest == 0.0 ? copysign((T)0.0, b) : (rest < 0.0) != (b < 0.0) ? rest + b : rest;)"},
    {.name = "floor_divide",
     .arity = 2,
     .rule = numeric,
     .cost = slow,
     .integer = R"(
  const T divisor = $safe_divisor(b), whole = $whole_quotient(a, divisor);
  const T floored = whole * divisor != a && (a < (T)0) != (b < (T)0) ? whole - (T)1 : whole;
  return b == divisor ? floored : $multiply(a, b);)",
     .floating = R"(
  const T rest = $fmod(a, b);
  const T whole = (a - rest) / b - (rest != 0.0 && (rest < 0.0) != (b < 0.0) ? (T)1.0 : (T)0.0);
  const T nearest = whole - floor(whole) > 0.5 ? ceil(whole) : floor(whole);
  return b == 0.0 ? a / b : whole == 0.0 ? copysign((T)0.0, a / b) : nearest;)"},

    // Small whole powers of complex numbers are products, so that i squared is exactly -1.
    {.name = "power",
     .arity = 2,
     .rule = numeric,
     .cost = 2 * slow,
     .integer = R"(
  U product = (U)1, base = as_U(a);
  for (U rest = as_U(b); ANY(rest != (U)0); rest >>= 1, base *= base) {
    product *= (rest & (U)1) != (U)0 ? base : (U)1;
  }
  return b < (T)0 && $abs(a) != (T)1 ? (T)0 : as_T(product);)",
     .floating = "pow(a, b)",
     .complex = R"(
  T product = make_T((R)1.0, (R)0.0), base = a;
  R rest = fabs(b.re);
  for (int bit = 0; bit < 7; ++bit, base = $square(base), rest = floor(0.5 * rest)) {
    product = $where(TRUTH(rest != 2.0 * floor(0.5 * rest)), $multiply(product, base), product);
  }
  const T whole = $where(TRUTH(b.re < 0.0), $reciprocal(product), product);
  const T general = $where(TRUTH(b.im == 0.0 && b.re == floor(b.re) && fabs(b.re) < 100.0), whole,
                           $exp($multiply(b, $log(a))));
  const R of_zero = b.re > 0.0 ? (R)0.0 : (R)NAN;
  return $where(TRUTH(a.re == 0.0 && a.im == 0.0 && (b.re != 0.0 || b.im != 0.0)),
                make_T(of_zero, of_zero), general);)"},

    {.name = "abs",
     .rule = real_part,
     .boolean = "a",
     .integer = "as_T(abs(a))",
     .floating = "fabs(a)",
     .complex = "@hypot(a.re, a.im)"},
    {.name = "sign",
     .integer = "clamp(a, (T)-1, (T)1)",
     .unsigned_integer = "min(a, (T)1)",
     .floating = "a > 0.0 ? (T)1.0 : a < 0.0 ? (T)-1.0 : fabs(a)",
     .complex = R"(
  const R length = $abs(a);
  const R x = length == INFINITY ? (fabs(a.re) == INFINITY ? @sign(a.re) : (R)0.0) : a.re / length;
  const R y = length == INFINITY ? (fabs(a.im) == INFINITY ? @sign(a.im) : (R)0.0) : a.im / length;
  const R undefined = fabs(a.re) == INFINITY && fabs(a.im) == INFINITY ? (R)NAN : (R)1.0;
  return make_T(length == 0.0 ? length : x * undefined, length == 0.0 ? length : y * undefined);)"},
    {.name = "copysign", .arity = 2, .rule = floating, .floating = "copysign(a, b)"},
    rounding("ceil", "ceil(a)"),
    rounding("floor", "floor(a)"),
    rounding("trunc", "trunc(a)"),
    rounding("round", "rint(a)", "make_T(rint(a.re), rint(a.im))"),

    {.name = "real",
     .rule = real_part,
     .cost = 0,
     .boolean = "a",
     .integer = "a",
     .floating = "a",
     .complex = "a.re"},
    {.name = "imag",
     .rule = real_part,
     .cost = 0,
     .boolean = "(T)0",
     .integer = "(T)0",
     .floating = "(T)0.0",
     .complex = "a.im"},
    {.name = "conj",
     .cost = 0,
     .boolean = "a",
     .integer = "a",
     .floating = "a",
     .complex = "make_T(a.re, -a.im)"},
    {.name = "complex", .arity = 2, .rule = to_complex, .cost = 0, .floating = "make_T(a, b)"},
});

}  // namespace

table_part arithmetic_rows() { return arithmetic_table; }

}  // namespace claret::detail

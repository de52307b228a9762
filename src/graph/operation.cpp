#include "graph/operation.hpp"

#include <unordered_map>
#include <vector>

#include "runtime/fail.hpp"

namespace claret::detail {
namespace {

using enum typing;

constexpr int slow = 10;

std::vector<operation> table() {
  return {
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
      {.name = "divide",
       .arity = 2,
       .rule = quotient,
       .cost = 4,
       .floating = "a / b",
       .complex = R"(
  const R major = fabs(b.re) >= fabs(b.im) ? b.re : b.im;
  const R p = major == 0.0 ? (R)1.0 : b.re / major, q = major == 0.0 ? (R)0.0 : b.im / major;
  const R scale = major == 0.0 ? (R)0.0 : b.re * p + b.im * q;
  return make_T((a.re * p + a.im * q) / scale, (a.im * p - a.re * q) / scale);)"},
      {.name = "negative",
       .integer = "as_T(-as_U(a))",
       .floating = "-a",
       .complex = "make_T(-a.re, -a.im)"},
      {.name = "abs",
       .rule = real_part,
       .boolean = "a",
       .integer = "as_T(abs(a))",
       .floating = "fabs(a)",
       .complex = "hypot(a.re, a.im)"},
      {.name = "minimum",
       .arity = 2,
       .boolean = "a & b",
       .integer = "min(a, b)",
       .floating = "a < b || a != a ? a : b"},
      {.name = "maximum",
       .arity = 2,
       .boolean = "a | b",
       .integer = "max(a, b)",
       .floating = "a > b || a != a ? a : b"},

      {.name = "equal",
       .arity = 2,
       .rule = predicate,
       .boolean = "a == b",
       .integer = "a == b",
       .floating = "a == b",
       .complex = "a.re == b.re && a.im == b.im"},
      {.name = "not_equal",
       .arity = 2,
       .rule = predicate,
       .boolean = "a != b",
       .integer = "a != b",
       .floating = "a != b",
       .complex = "a.re != b.re || a.im != b.im"},
      {.name = "less",
       .arity = 2,
       .rule = predicate,
       .boolean = "a < b",
       .integer = "a < b",
       .floating = "a < b"},
      {.name = "less_equal",
       .arity = 2,
       .rule = predicate,
       .boolean = "a <= b",
       .integer = "a <= b",
       .floating = "a <= b"},
      {.name = "isfinite",
       .rule = predicate,
       .boolean = "a == a",
       .integer = "a == a",
       .floating = "fabs(a) < INFINITY",
       .complex = "fabs(a.re) < INFINITY && fabs(a.im) < INFINITY"},
      {.name = "where",
       .arity = 3,
       .rule = select,
       .boolean = "HOLDS(a) ? b : c",
       .integer = "HOLDS(a) ? b : c",
       .floating = "HOLDS(a) ? b : c",
       .complex = "make_T(@where(a, b.re, c.re), @where(a, b.im, c.im))"},

      {.name = "bitwise_and", .arity = 2, .boolean = "a & b", .integer = "a & b"},
      {.name = "bitwise_or", .arity = 2, .boolean = "a | b", .integer = "a | b"},
      {.name = "invert", .boolean = "a ^ (T)1", .integer = "~a"},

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

      {.name = "sqrt", .rule = floating, .cost = 4, .floating = "sqrt(a)"},
      {.name = "exp", .rule = floating, .cost = slow, .floating = "exp(a)"},
      {.name = "log", .rule = floating, .cost = slow, .floating = "log(a)"},
      {.name = "hypot", .arity = 2, .rule = floating, .cost = slow, .floating = "hypot(a, b)"},
      {.name = "sigmoid", .rule = floating, .cost = slow, .floating = "1.0 / (1.0 + $exp(-a))"},
      {.name = "relu",
       .boolean = "a",
       .integer = "max(a, (T)0)",
       .floating = "a < 0.0 ? (T)0.0 : a"},
  };
}

}  // namespace

std::string_view operation::formula(dtype type) const {
  switch (kind_of(type)) {
    case dtype_kind::boolean: return boolean;
    case dtype_kind::unsigned_integer: return unsigned_integer.empty() ? integer : unsigned_integer;
    case dtype_kind::signed_integer: return integer;
    case dtype_kind::floating: return floating;
    case dtype_kind::complex: break;
  }
  return complex;
}

const operation& operation_named(std::string_view name) {
  // Never destroyed: expressions in static variables point at the rows.
  static const auto& by_name = *[] {
    auto* rows = new std::unordered_map<std::string_view, operation>;
    for (const operation& row : table()) rows->emplace(row.name, row);
    return rows;
  }();
  const auto found = by_name.find(name);
  if (found == by_name.end()) fail<error>("there is no operation named {}", name);
  return found->second;
}

}  // namespace claret::detail

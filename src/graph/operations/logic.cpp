#include <array>

#include "graph/operations/table.hpp"

namespace claret::detail {
namespace {

using enum typing;

constexpr operation comparison(std::string_view name, std::string_view real,
                               std::string_view complex) {
  return {.name = name,
          .arity = 2,
          .rule = predicate,
          .boolean = real,
          .integer = real,
          .floating = real,
          .complex = complex};
}

constexpr operation test(std::string_view name, std::string_view whole, std::string_view floating,
                         std::string_view complex) {
  return {.name = name,
          .rule = predicate,
          .boolean = whole,
          .integer = whole,
          .floating = floating,
          .complex = complex};
}

constexpr auto logic_table = std::to_array<operation>({
    // Complex numbers are ordered by their real parts, and then by their imaginary ones.
    comparison("equal", "a == b", "a.re == b.re && a.im == b.im"),
    comparison("not_equal", "a != b", "a.re != b.re || a.im != b.im"),
    comparison("less", "a < b",
               "a.re == b.re ? a.im < b.im : a.re < b.re && a.im == a.im && b.im == b.im"),
    comparison("less_equal", "a <= b",
               "a.re == b.re ? a.im <= b.im : a.re < b.re && a.im == a.im && b.im == b.im"),

    test("isfinite", "a == a", "fabs(a) < INFINITY",
         "fabs(a.re) < INFINITY && fabs(a.im) < INFINITY"),
    test("isinf", "a != a", "fabs(a) == INFINITY",
         "fabs(a.re) == INFINITY || fabs(a.im) == INFINITY"),
    test("isnan", "a != a", "a != a", "a.re != a.re || a.im != a.im"),
    test("signbit", "a < (T)0", "as_U(a) >> (BITS - 1) != (U)0", {}),

    {.name = "where",
     .arity = 3,
     .rule = select,
     .boolean = "HOLDS(a) ? b : c",
     .integer = "HOLDS(a) ? b : c",
     .floating = "HOLDS(a) ? b : c",
     .complex = "make_T(@where(a, b.re, c.re), @where(a, b.im, c.im))"},
    {.name = "minimum",
     .arity = 2,
     .boolean = "a & b",
     .integer = "min(a, b)",
     .floating = "a < b || a != a ? a : b",
     .complex = "$where($less_equal(a, b) | $isnan(a), a, b)"},
    {.name = "maximum",
     .arity = 2,
     .boolean = "a | b",
     .integer = "max(a, b)",
     .floating = "a > b || a != a ? a : b",
     .complex = "$where($less_equal(b, a) | $isnan(a), a, b)"},

    {.name = "bitwise_and", .arity = 2, .boolean = "a & b", .integer = "a & b"},
    {.name = "bitwise_or", .arity = 2, .boolean = "a | b", .integer = "a | b"},
    {.name = "bitwise_xor", .arity = 2, .boolean = "a ^ b", .integer = "a ^ b"},
    {.name = "invert", .boolean = "a ^ (T)1", .integer = "~a"},

    // OpenCL takes a count modulo the width, where NumPy shifts every bit out.
    {.name = "left_shift",
     .arity = 2,
     .rule = numeric,
     .integer = "as_U(b) < (U)BITS ? as_T(as_U(a) << as_U(b)) : (T)0"},
    {.name = "right_shift",
     .arity = 2,
     .rule = numeric,
     .integer = "a >> as_T(min(as_U(b), (U)(BITS - 1)))",
     .unsigned_integer = "b < (T)BITS ? a >> b : (T)0"},

    // Unsigned integers in the order of the floats, with every NaN last, and the way back.
    {.name = "sort_key", .rule = to_bits, .floating = R"(
  const U top = (U)1 << (BITS - 1);
  return a != a ? ~(U)0 : as_U(a) ^ (-(as_U(a) >> (BITS - 1)) | top);)"},
    {.name = "from_sort_key", .rule = from_bits, .unsigned_integer = R"(
  const T top = (T)1 << (BITS - 1);
  return as_F(a ^ (-(~a >> (BITS - 1)) | top));)"},

    // Output number `b` of SplitMix64 from the state `a` (Steele, Lea and Flood, 2014).
    {.name = "split_mix", .arity = 2, .cost = slow, .unsigned_integer = R"(
  T z = a + (b + 1) * 0x9E3779B97F4A7C15UL;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9UL;
  z = (z ^ z >> 27) * 0x94D049BB133111EBUL;
  return z ^ z >> 31;)"},
    {.name = "multiply_high", .arity = 2, .cost = 4, .unsigned_integer = "mul_hi(a, b)"},
});

}  // namespace

table_part logic_rows() { return logic_table; }

}  // namespace claret::detail

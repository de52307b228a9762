#include <array>

#include "graph/operations/table.hpp"

// Circular and hyperbolic functions. The complex forms follow Kahan, "Branch cuts for complex
// elementary functions" (1987), with the special values of C's Annex G.
namespace claret::detail {
namespace {

constexpr auto trigonometric_table = std::to_array<operation>({
    // Exchanging the parts before and after an odd hyperbolic function gives the circular one.
    {.name = "exchange", .complex = "make_T(a.im, a.re)"},
    // Where 1 no longer counts beside the square.
    {.name = "is_far",
     .rule = typing::predicate,
     .complex = "fabs(a.re) > 1.0e15 || fabs(a.im) > 1.0e15"},

    function_row("sin", "sin(a)", "$exchange($sinh($exchange(a)))"),
    function_row("cos", "cos(a)", "$cosh(make_T(-a.im, a.re))"),
    function_row("tan", "tan(a)", "$exchange($tanh($exchange(a)))"),

    function_row("sinh", "sinh(a)",
                 R"(
  return $given_angle(a, make_T(@times_cos(@sinh(a.re), a.im), @times_sin(@cosh(a.re), a.im)));)"),
    function_row("cosh", "cosh(a)",
                 R"(
  return $given_angle(a, make_T(@times_cos(@cosh(a.re), a.im), @times_sin(@sinh(a.re), a.im)));)"),
    function_row("tanh", "tanh(a)", R"(
  const R t = @tan(a.im), beta = 1.0 + t * t, s = @sinh(a.re), scale = 1.0 + beta * s * s;
  const R x = fabs(a.re) > 20.0 ? copysign((R)1.0, a.re) : beta * sqrt(1.0 + s * s) * s / scale;
  const R y = fabs(a.re) > 20.0 ? @vanishing_product(4.0 * t / beta, @exp(-2.0 * fabs(a.re))) : t / scale;
  return $given_angle(a, make_T(a.re == 0.0 ? a.re : x, a.im == 0.0 ? a.im : y));)"),

    function_row("asin", "asin(a)", R"(
  const T p = $sqrt(make_T(1.0 - a.re, -a.im)), q = $sqrt(make_T(1.0 + a.re, a.im));
  const R x = @atan2(a.re, @where($is_far(a), fabs(a.im), p.re * q.re - p.im * q.im));
  const R y = @where($is_far(a), $log(a).re + 0.69314718055994531, @asinh(p.re * q.im - p.im * q.re));
  return make_T(a.re == 0.0 ? a.re : x, copysign(y, a.im));)"),
    function_row("acos", "acos(a)", R"(
  const R p = $sqrt(make_T(1.0 - a.re, a.im)).re, q = $sqrt(make_T(1.0 + a.re, a.im)).re;
  const R x = @where($is_far(a), @atan2(fabs(a.im), a.re), 2.0 * @atan2(p, q));
  return make_T(a.re == 0.0 ? (R)1.5707963267948966 : x, -$asin(a).im);)"),
    function_row("atan", "atan(a)", "$exchange($atanh($exchange(a)))"),
    {.name = "atan2",
     .arity = 2,
     .rule = typing::floating,
     .cost = slow,
     .floating = "atan2(a, b)"},
    function_row("asinh", "asinh(a)", "$exchange($asin($exchange(a)))"),
    function_row("acosh", "acosh(a)", R"(
  const T circular = $acos(a);
  return make_T(fabs(circular.im), copysign(circular.re, a.im));)"),
    function_row("atanh", "atanh(a)", R"(
  const R x = fabs(a.re), y = a.im, gap = @hypot(1.0 - x, y);
  const R length = gap < 0.5 ? 0.5 * (@log(@hypot(1.0 + x, y)) - @log(gap))
                             : 0.25 * @log1p(4.0 * (x / gap / gap));
  const R angle = @where($is_far(a), y != y || gap != gap ? (R)NAN : copysign((R)1.5707963267948966, y),
                         0.5 * @atan2(2.0 * y, (1.0 - x) * (1.0 + x) - y * y));
  return make_T(copysign(x == 0.0 || gap == INFINITY ? (R)0.0 : length, a.re), angle);)"),
});

}  // namespace

table_part trigonometric_rows() { return trigonometric_table; }

}  // namespace claret::detail

#include <array>

#include "graph/operations/table.hpp"

// Roots, exponentials, logarithms and activations. Complex forms have the branch cuts and special
// values of C's Annex G, as NumPy's do.
namespace claret::detail {
namespace {

using enum typing;

constexpr auto exponential_table = std::to_array<operation>({
    // The scaling keeps the sum under the root from overflow and from subnormal numbers.
    {.name = "sqrt", .rule = floating, .cost = 4, .floating = "sqrt(a)", .complex = R"(
  const R scale = fmax(fabs(a.re), fabs(a.im)) > 1.0 ? (R)0.5 : (R)0x1.0p30;
  const R x = a.re * scale * scale, y = a.im * scale * scale;
  const R major = fabs(y) == INFINITY ? fabs(y) : sqrt(0.5 * (fabs(x) + @hypot(x, y))) / scale;
  const R minor = fabs(a.im) == INFINITY || major == 0.0 ? major : 0.5 * (fabs(a.im) / major);
  return make_T(a.re < 0.0 ? minor : major, copysign(a.re < 0.0 ? major : minor, a.im));)"},
    {.name = "rsqrt",
     .rule = floating,
     .cost = 4,
     .floating = "rsqrt(a)",
     .complex = "$reciprocal($sqrt(a))"},
    function_row("cbrt", "cbrt(a)"),
    {.name = "hypot", .arity = 2, .rule = floating, .cost = slow, .floating = "hypot(a, b)"},

    // A product in which zero prevails over infinity and NaN.
    {.name = "vanishing_product",
     .arity = 2,
     .floating = "a == 0.0 || b == 0.0 ? copysign((T)0.0, a) * copysign((T)1.0, b) : a * b"},
    // `a cos b`, where an infinite length prevails over an undefined angle.
    {.name = "times_cos", .arity = 2, .floating = R"(
  return fabs(a) == INFINITY && !(fabs(b) < INFINITY) ? a : $vanishing_product(a, $cos(b));)"},
    {.name = "times_sin", .arity = 2, .floating = "$vanishing_product(a, $sin(b))"},
    // `b`, unless `a` has an undefined angle as its imaginary part and nothing prevails over that.
    {.name = "given_angle", .arity = 2, .complex = R"(
  return $where(TRUTH(a.re != 0.0 && fabs(a.re) < INFINITY && !(fabs(a.im) < INFINITY)),
                make_T((R)NAN, (R)NAN), b);)"},
    // From a length and an angle in place of the parts.
    {.name = "from_polar", .complex = "make_T(@times_cos(a.re, a.im), @times_sin(a.re, a.im))"},

    function_row("exp", "exp(a)", "$given_angle(a, $from_polar(make_T(@exp(a.re), a.im)))"),
    function_row("exp2", "exp2(a)", "$from_polar(make_T(@exp2(a.re), 0.69314718055994531 * a.im))"),
    function_row("exp10", "exp10(a)",
                 "$from_polar(make_T(@exp10(a.re), 2.3025850929940457 * a.im))"),
    function_row("expm1", "expm1(a)", R"(
  const T whole = $exp(a);
  const R sine = @sin(0.5 * a.im), near = @expm1(a.re) * @cos(a.im) - 2.0 * sine * sine;
  return make_T(fabs(a.re) < 1.0 ? near : whole.re - 1.0, whole.im);)"),

    // Near the unit circle, the length has too few digits left for its logarithm.
    function_row("log", "log(a)", R"(
  const R x = fabs(a.re) > fabs(a.im) ? fabs(a.re) : fabs(a.im);
  const R y = fabs(a.re) > fabs(a.im) ? fabs(a.im) : fabs(a.re);
  const R scale = x > 1.0e30 ? (R)0.5 : (R)1.0;
  const R far = @log(@hypot(scale * x, scale * y)) + (1.0 - scale) * 1.3862943611198906;
  const R near = 0.5 * @log1p((x - 1.0) * (x + 1.0) + y * y);
  return make_T(x > 0.5 && x < 2.0 ? near : far, @atan2(a.im, a.re));)"),
    function_row("log2", "log2(a)", R"(
  const T natural = $log(a);
  return make_T(1.4426950408889634 * natural.re, 1.4426950408889634 * natural.im);)"),
    function_row("log10", "log10(a)", R"(
  const T natural = $log(a);
  return make_T(0.43429448190325183 * natural.re, 0.43429448190325183 * natural.im);)"),
    function_row("log1p", "log1p(a)", R"(
  const T far = $log(make_T(1.0 + a.re, a.im));
  const R near = 0.5 * @log1p(a.re * (2.0 + a.re) + a.im * a.im);
  return make_T(fabs(a.re) < 0.5 && fabs(a.im) < 0.5 ? near : far.re, far.im);)"),
    {.name = "logaddexp",
     .arity = 2,
     .rule = floating,
     .cost = 2 * slow,
     .floating = "$maximum(a, b) + $log1p($exp(a == b ? (T)0.0 : -fabs(a - b)))"},

    function_row("erf", "erf(a)"),
    function_row("erfc", "erfc(a)"),

    {.name = "relu", .boolean = "a", .integer = "max(a, (T)0)", .floating = "a < 0.0 ? (T)0.0 : a"},
    {.name = "leaky_relu", .arity = 2, .rule = floating, .floating = "a < 0.0 ? a * b : a"},
    function_row("sigmoid_divisor", "1.0 + $exp(-a)"),
    function_row("sigmoid", "1.0 / $sigmoid_divisor(a)"),
    function_row("silu", "a / $sigmoid_divisor(a)"),
    function_row("softplus", "$relu(a) + $log1p($exp(-fabs(a)))"),
    // The polynomial gives the normal distribution's tail within 1e-8, at half the cost of erf.
    {.name = "gelu",
     .rule = floating,
     .cost = slow,
     .floating = "0.5 * a * (1.0 + $erf(0.70710678118654752 * a))",
     .single = R"(
  const T x = fabs(a), high = -1.36937437e-4 + x * (-1.86179706e-4 + x * (3.9377559e-5 - x * 2.83490044e-6));
  const T tail = $exp2(-1.0 + x * (-1.15110517 + x * (-0.45920819 + x * (-0.0524961799 + x * (7.06342096e-3 + x * high)))));
  return a * (a < 0.0 ? tail : 1.0 - tail);)"},
    // Within 3e-7, which f16 cannot show. Behind a product on matrix units, each term counts.
    function_row("gelu_of_half", R"(
  const T x = fabs(a), high = -0.0525611602 + x * (7.39746168e-3 - x * 5.204482e-4);
  const T tail = $exp2(-1.0 + x * (-1.15109134 + x * (-0.459254712 + x * high)));
  return a * (a < 0.0 ? tail : 1.0 - tail);)"),
    function_row("gelu_tanh",
                 "a / $sigmoid_divisor(1.5957691216057308 * (a + 0.044715 * a * a * a))"),
});

}  // namespace

table_part exponential_rows() { return exponential_table; }

}  // namespace claret::detail

#include "codegen/cpu_formulas.hpp"

#include <fmt/core.h>

#include <array>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "runtime/text.hpp"

// Common functions as straight vector code. CPU drivers call their own out of line, or lane by
// lane, at several times the cost of the memory traffic.
namespace claret::detail {
namespace {

template <class Value>
struct by_precision {
  std::string_view name;
  Value for_f32;
  Value for_f64;
};

constexpr auto constants = std::to_array<by_precision<std::string_view>>({
    {"MANTISSA", "23", "52"},
    {"BIAS", "127", "1023"},
    {"LEAST_NORMAL", "0x1.0p-126", "0x1.0p-1022"},
    // Adding this rounds to a whole number, which is then also in the low bits.
    {"ROUNDER", "0x1.8p23", "0x1.8p52"},
    {"EXP_VANISHES", "-104.0", "-746.0"},
    {"EXP_OVERFLOWS", "90.0", "711.0"},
    {"SAFE_TO_SQUARE", "0x1.0p50", "0x1.0p450"},
    {"RESCALE", "0x1.0p90", "0x1.0p600"},
    // In parts, so that multiples of them can be taken off exactly (Cody and Waite, 1980).
    {"LN2_HIGH", "0x1.62e4p-1", "0x1.62e42feep-1"},
    {"LN2_LOW", "0x1.7f7d1cp-20", "0x1.a39ef35793c76p-33"},
    {"LOG10_2_HIGH", "0x1.3441p-2", "0x1.34413509f6p-2"},
    {"LOG10_2_LOW", "0x1.a84fb6p-21", "0x1.9fef311f12b36p-42"},
    {"TWO_THIRDS_LOW", "-0x1.555556p-26", "0x1.5555555555555p-55"},
    {"QUADRANT_HIGH", "0x1.921fb6p0", "0x1.921fb54442d18p0"},
    {"QUADRANT_MIDDLE", "-0x1.777a5cp-25", "0x1.1a62633145c07p-54"},
    {"QUADRANT_LOW", "-0x1.ee59dap-50", "-0x1.f1976b7ed8fbcp-110"},
    {"FAR_ANGLE", "1.0e5", "1.0e9"},
});

// Minimax coefficients, lowest first.
const std::vector<by_precision<std::vector<double>>>& polynomials() {
  static const std::vector<by_precision<std::vector<double>>> all{
      // (exp r - 1 - r) / r^2, for |r| up to ln 2 / 2.
      {"exp_series",
       {0.499999981, 0.166665434, 0.0416672024, 0.00836654518, 0.00138823848},
       {0.5, 0.16666666666666677, 0.041666666666666508, 0.0083333333333216591,
        0.0013888888888962687, 0.00019841269886054325, 2.4801587172034083e-5, 2.755724427903502e-6,
        2.7557402976390092e-7, 2.5109014107204443e-8, 2.0875256013399432e-9}},
      // (2 atanh s - 2 s) / s^3 in s^2, for |s| up to 0.172.
      {"log_series",
       {0.666667772, 0.399774352, 0.298747815},
       {0.66666666666667355, 0.39999999999406591, 0.28571428744335414, 0.2222219835866081,
        0.18183576202854068, 0.15313728848930634, 0.14799340136441393}},
      // (2 atanh s - 2 s - 2 s^3 / 3) / s^5 likewise.
      {"log_rest_series",
       {0.399999999, 0.285715335, 0.222045675, 0.191257344},
       {0.4, 0.28571428571429397, 0.22222222221636845, 0.18181818339697634, 0.1538459450380989,
        0.13334829573906534, 0.1170557189567721, 0.1173010786189303}},
      // (sin r - r) / r^3 and (cos r - 1) / r^2 in r^2, for |r| up to pi / 4.
      {"sin_series",
       {-0.166666542, 0.00833212814, -0.00019510394},
       {-0.16666666666666627, 0.0083333333333212042, -0.00019841269828804933, 2.7557313333276404e-6,
        -2.5050700458602608e-8, 1.5893375234371905e-10}},
      {"cos_series",
       {-0.499999997, 0.0416666205, -0.00138866721, 2.43817044e-5},
       {-0.5, 0.041666666666666464, -0.0013888888888861125, 2.480158728354832e-5,
        -2.7557312954683633e-7, 2.0875559192244014e-9, -1.1352048916141625e-11}},
      // (atan x - x) / x^3 and (sinh x - x) / x^3 in x^2, for x up to 1.
      {"atan_series",
       {-0.333333317, 0.199997393, -0.142785687, 0.110337641, -0.0865688043, 0.0625016944,
        -0.035871539, 0.0135077714, -0.00238699732},
       {-0.3333333333333333,     0.1999999999999753,     -0.14285714285384132,
        0.11111111093490827,     -0.09090908590891934,   0.07692298971033217,
        -0.06666564699289104,    0.05881506877793656,    -0.052579733342841106,
        0.04737749579527779,     -0.04260356632601652,   0.03749486812535247,
        -0.031277189066996385,   0.023696731580048622,   -0.015535152475414177,
        0.008368931178450162,    -0.0034958859739163094, 0.0010496035084968515,
        -0.00019996189377901382, 1.806195461861215e-05}},
      {"sinh_series",
       {0.166666666, 0.00833333968, 0.00019838102, 2.80628026e-06},
       {0.16666666666666666, 0.008333333333333299, 0.00019841269841324198, 2.7557319191381816e-06,
        2.5052117695907823e-08, 1.6057679623801638e-10, 7.746178593018827e-13}},
      // (1 + 2 x) exp(x^2) erfc x - 1 in (x - 3) / (x + 3) (Shepherd and Laframboise, 1981).
      {"erfc_series",
       {0.253008058, -0.135621145, -0.0475622894, 0.129646612, -0.119272474, 0.0682933674,
        -0.023791348, 0.00257884536, 0.00199637574, -0.000795749233, -0.000276390256},
       {0.25300805826972966,     -0.13562110612458067,    -0.04756229435344671,
        0.12964515870270443,     -0.1192736634155118,     0.06830802734584185,
        -0.023770514914554265,   0.002529391787669092,    0.0018886903150891136,
        -0.0007798320325464751,  -0.00010515950712088183, 0.00012509812224376389,
        4.94820186655648e-06,    -2.0096529953503006e-05, -7.2768869661579e-07,
        3.4637798916718807e-06,  3.4908866785504095e-07,  -6.047180034444154e-07,
        -1.3113322169787245e-07, 9.165163529845378e-08,   3.287068163369429e-08,
        -8.434001655651974e-09,  -4.182582514492672e-09}},
      // erf x / x - 1 in x^2 up to 1, and log erfc x in x - 1 from 1 to 4.
      {"erf_series",
       {0.128379166, -0.376126271, 0.112836001, -0.0268544415, 0.00518952928, -0.000802078726,
        7.88893908e-5},
       {0.12837916709551256, -0.37612638903183543, 0.11283791670945006, -0.02686617064323777,
        0.0052239776071164225, -0.0008548325975389692, 0.00012055294904839707,
        -1.492473690741966e-05, 1.6447424703317362e-06, -1.6208483801871705e-07,
        1.3720064546777686e-08, -7.795898827002142e-10}},
      {"log_erfc_series",
       {-1.84960552, -2.63896682, -0.843118313, -0.0415007933, 0.00989108679, -0.00182631902,
        0.000185617968},
       {}},
  };
  return all;
}

struct formula {
  std::string_view name;
  int arity;
  std::string_view text;
  int most_doubles = 16;  // In one vector.
};

constexpr auto formulas = std::to_array<formula>({
    // exp a is 2^n exp r, where `doublings` is n plus the rounder. The power comes as two factors,
    // so that it can overflow or be subnormal.
    {"doublings", 1, "a * 1.4426950408889634 + ROUNDER"},
    {"reduced", 1,
     "a - ($doublings(a) - ROUNDER) * LN2_HIGH - ($doublings(a) - ROUNDER) * LN2_LOW"},
    {"first_factor", 1, "as_T((as_U(a) + 2 * BIAS) >> 1 << MANTISSA)"},
    {"second_factor", 1, "as_T((as_U(a) + 2 * BIAS + 1) >> 1 << MANTISSA)"},
    {"exp_rest", 1, "a + a * a * $exp_series(a)"},
    {"doubled_exp", 2, "($first_factor(a) * $exp_rest(b) + $first_factor(a)) * $second_factor(a)"},
    {"below_overflow", 1, "a > EXP_OVERFLOWS ? (T)EXP_OVERFLOWS : a"},
    {"exp_range", 1, "$below_overflow(a < EXP_VANISHES ? (T)EXP_VANISHES : a)"},
    // `b` is a correction in the last places of `a`.
    {"exp_of_sum", 2, "$doubled_exp($doublings($exp_range(a)), $reduced($exp_range(a)) + b)"},
    {"exp", 1, "$exp_of_sum(a, (T)-0.0)"},
    {"exp2", 1, R"(
  const T x = 2.0 * $exp_range(0.5 * a), rounded = x + ROUNDER;
  return $doubled_exp(rounded, (x - (rounded - ROUNDER)) * 0.69314718055994531);)"},
    {"expm1", 1, R"(
  const T x = $below_overflow(a < -40.0 ? (T)-40.0 : a);
  const T first = $first_factor($doublings(x)), second = $second_factor($doublings(x));
  const T inverse = as_T(2 * as_U((T)1.0) - as_U(second));
  return a == 0.0 ? a : (first * $exp_rest($reduced(x)) + (first - inverse)) * second;)"},
    {"half_exp", 1,
     "$doubled_exp($doublings($below_overflow(a)) - 1.0, $reduced($below_overflow(a)))"},
    {"cosh", 1, "$half_exp(fabs(a)) + 0.25 / $half_exp(fabs(a))"},
    {"sinh", 1, R"(
  const T x = fabs(a), large = $half_exp(x), near = x + x * x * x * $sinh_series(x * x);
  return copysign(x < 1.0 ? near : large - 0.25 / large, a);)"},
    {"tanh", 1, R"(
  const T less = $expm1(-2.0 * fabs(a));
  return copysign(less / (less + 2.0), a);)"},

    // a is 2^n (1 + f) with 1 + f within a factor of sqrt 2 from 1: n is its binade, f its excess.
    {"log_bits", 1,
     "as_T(as_U(a < LEAST_NORMAL ? a * 0x1.0p60 : a) + (as_U((T)1.0) - "
     "as_U((T)0.70710678118654752)))"},
    {"binade", 1,
     "as_T(as_U((T)ROUNDER) + (as_U($log_bits(a)) >> MANTISSA)) - (a < LEAST_NORMAL ? (T)(ROUNDER "
     "+ BIAS + 60) : (T)(ROUNDER + BIAS))"},
    {"excess", 1,
     "as_T((as_U($log_bits(a)) & ((U)1 << MANTISSA) - 1) + as_U((T)0.70710678118654752)) - 1.0"},
    // a - log(1 + a).
    {"log_deficit", 1, R"(
  const T s = a / (2.0 + a);
  return s * (a - s * s * $log_series(s * s));)"},
    // `b`, unless a logarithm of `a` is not finite.
    {"given_log", 2, "a > 0.0 ? (a < INFINITY ? b : a) : a == 0.0 ? (T)-INFINITY : (T)NAN"},
    {"log", 1, R"(
  const T n = $binade(a), f = $excess(a);
  return $given_log(a, n * LN2_HIGH + (f + (n * LN2_LOW - $log_deficit(f))));)"},
    {"log2", 1,
     "$given_log(a, $binade(a) + ($excess(a) - $log_deficit($excess(a))) * 1.4426950408889634)"},
    {"log10", 1, R"(
  const T n = $binade(a), f = $excess(a);
  return $given_log(a, n * LOG10_2_HIGH + (n * LOG10_2_LOW + (f - $log_deficit(f)) * 0.43429448190325183));)"},
    {"log1p", 1, R"(
  const T sum = 1.0 + a, lost = sum > 0.0 && sum < INFINITY ? (a - (sum - 1.0)) / sum : (T)0.0;
  return a == 0.0 ? a : $log(sum) + lost;)"},
    // log(1 + b), or where `a` is too large to square, log 2a.
    {"area", 2,
     "$log1p(a > SAFE_TO_SQUARE ? a : b) + (a > SAFE_TO_SQUARE ? (T)0.69314718055994531 : (T)0.0)"},
    {"asinh", 1, "copysign($area(fabs(a), fabs(a) + a * a / (1.0 + sqrt(1.0 + a * a))), a)"},
    {"acosh", 1, "a < 1.0 ? (T)NAN : $area(a, a - 1.0 + sqrt((a - 1.0) * (a + 1.0)))"},
    {"atanh", 1, "copysign(0.5 * $log1p(2.0 * fabs(a) / (1.0 - fabs(a))), a)"},
    {"cbrt", 1, R"(
  const T x = fabs(a), guess = $exp(0.33333333333333333 * $log(x));
  const T better = guess + 0.33333333333333333 * (x / (guess * guess) - guess);
  return x > 0.0 && x < INFINITY ? copysign(better, a) : a;)"},

    // The sine of `a` plus `b` quadrants.
    {"near_sin", 2, R"(
  const T rounded = a * 0.63661977236758134 + ROUNDER, n = ROUNDER - rounded;
  const T r = fma(n, (T)QUADRANT_LOW, fma(n, (T)QUADRANT_MIDDLE, fma(n, (T)QUADRANT_HIGH, a)));
  const U quadrant = as_U(rounded + b);
  const T square = r * r, sine = a == 0.0 ? a : r + r * square * $sin_series(square);
  const T part = (quadrant & 1) != 0 ? 1.0 + square * $cos_series(square) : sine;
  return as_T(as_U(part) ^ quadrant >> 1 << (BITS - 1));)"},
    // PoCL 3.1 gets small angles wrong when they share a vector with a large one.
    {"far_angle", 1, "fabs(a) >= FAR_ANGLE ? a : (T)FAR_ANGLE"},
    {"sin", 1, R"(
  const T near = $near_sin(a, (T)0.0);
  if (!ANY(fabs(a) >= FAR_ANGLE)) return near;
  return fabs(a) >= FAR_ANGLE ? sin($far_angle(a)) : near;)"},
    {"cos", 1, R"(
  const T near = $near_sin(a, (T)1.0);
  if (!ANY(fabs(a) >= FAR_ANGLE)) return near;
  return fabs(a) >= FAR_ANGLE ? cos($far_angle(a)) : near;)"},
    {"tan", 1, "$sin(a) / $cos(a)"},

    {"round", 1,
     "fabs(a) < ROUNDER / 1.5 ? copysign(fabs(a) + ROUNDER / 1.5 - ROUNDER / 1.5, a) : a"},

    {"hypot", 2, R"(
  const T larger = fabs(a) > fabs(b) ? fabs(a) : fabs(b);
  const T scale = larger > SAFE_TO_SQUARE ? (T)(1.0 / RESCALE) : larger < 1.0 / SAFE_TO_SQUARE ? (T)RESCALE : (T)1.0;
  const T x = a * scale, y = b * scale, inverse = as_T(2 * as_U((T)1.0) - as_U(scale));
  return fabs(a) == INFINITY || fabs(b) == INFINITY ? (T)INFINITY : sqrt(x * x + y * y) * inverse;)"},

    {"atan2", 2, R"(
  const T y = fabs(a), x = fabs(b), ratio = (y > x ? x : y) / (y > x ? y : x);
  const T t = x == y ? (x == 0.0 ? x : (T)1.0) : ratio, least = t + t * t * t * $atan_series(t * t);
  const T turns = y > x ? (T)1.0 : as_U(b) >> (BITS - 1) != 0 ? (T)2.0 : (T)0.0;
  const T part = copysign(least, y > x ? -b : b);
  return copysign(turns * QUADRANT_HIGH + (turns * QUADRANT_MIDDLE + part), a);)"},
    {"atan", 1, "$atan2(a, (T)1.0)"},
    {"asin", 1, "$atan2(a, sqrt(fma(a, -a, (T)1.0)))"},
    {"acos", 1, "$atan2(sqrt(fma(a, -a, (T)1.0)), a)"},

    {"erfc", 1, R"(
  const T x = fabs(a) > 27.5 ? (T)27.5 : fabs(a), square = x * x;
  const T scaled = (1.0 + $erfc_series((x - 3.0) / (x + 3.0))) / (1.0 + 2.0 * x);
  const T tail = scaled * $exp_of_sum(-square, fma(-x, x, square));
  return a < 0.0 ? 2.0 - tail : tail;)"},
    {"erf", 1, "fabs(a) < 1.0 ? a + a * $erf_series(a * a) : copysign(1.0 - $erfc(fabs(a)), a)"},

    // With AVX-512, PoCL 3.1 gets this wrong on eight doubles, or never returns.
    {"far_fmod", 2, "fmod(a, b)", 4},
    // While the quotient is small, it is at most one too large, and the rest is exact.
    {"fmod", 2, R"(
  const T x = fabs(a), y = fabs(b), quotient = x / y;
  if (ANY(!(quotient < 1.0e6 && y < INFINITY))) return $far_fmod(a, b);
  const T whole = quotient + ROUNDER - ROUNDER, rest = fma(-whole, y, x);
  return copysign(rest < 0.0 ? fma(1.0 - whole, y, x) : rest, a);)"},

    // The exponent magnifies the error of the logarithm, so each of its larger terms keeps what
    // rounding loses in a second number (Dekker, 1971).
    {"positive_power", 2, R"(
  const T n = $binade(a), f = $excess(a), divisor = 2.0 + f, inverse = 1.0 / divisor, s = f * inverse;
  const T s_low = (fma(-s, divisor, f) - s * (f - (divisor - 2.0))) * inverse;
  const T square = s * s, cube = square * s, cube_low = fma(square, s, -cube) + fma(s, s, -square) * s;
  const T near = fma((T)0.66666666666666667, cube, 2.0 * s), most = n * LN2_HIGH + near;
  const T lost = fma((T)0.66666666666666667, cube, 2.0 * s - near) + (n * LN2_HIGH - most + near);
  const T small = lost + 0.66666666666666667 * cube_low + TWO_THIRDS_LOW * cube + 2.0 * s_low * (1.0 + square);
  const T rest = small + cube * square * $log_rest_series(square) + n * LN2_LOW;
  const T sum = most + rest, exponent = b * $given_log(a, sum);
  const T low = fma(b, sum, -exponent) + b * (most - sum + rest);
  return $exp_of_sum(exponent, fabs(exponent) < 1000.0 ? low : (T)0.0);)"},
    {"power", 2, R"(
  const T size = b == 0.0 || fabs(a) == 1.0 ? (T)1.0 : $positive_power(fabs(a), b);
  const T if_whole = 0.5 * b == floor(0.5 * b) ? size : copysign(size, a);
  return b == floor(b) ? if_whole : a < 0.0 && a > -INFINITY ? (T)NAN : size;)"},
});

constexpr auto single_formulas = std::to_array<formula>({
    {"erf", 1, R"(
  const T beyond = (fabs(a) > 4.0 ? (T)4.0 : fabs(a)) - 1.0;
  return beyond >= 0.0 ? copysign(1.0 - $exp($log_erfc_series(beyond)), a) : a + a * $erf_series(a * a);)"},

    // Activations are bound by this arithmetic. Beside 1, a shorter way to exp loses little.
    {"sigmoid_divisor", 1, R"(
  const T low = a > 40.0 ? (T)40.0 : a, x = low < -88.7 ? (T)-88.7 : low;
  const T rounded = x * -1.44269504 + (ROUNDER + BIAS);
  const T r = fma(rounded - (ROUNDER + BIAS), (T)0.693147181, x);
  const T series = -0.999999706 + r * (0.499991478 + r * (-0.166676394 + r * (0.0418981463 + r * -0.00829017328)));
  return as_T(as_U(rounded) << MANTISSA) * (1.0 + r * series) + 1.0;)"},
});

class cpu_table {
 public:
  explicit cpu_table(bool single) : single_(single) {
    for (const formula& row : formulas) add(row);
    for (const formula& row : single_formulas) {
      if (single) add(row);
    }
    for (const auto& [name, for_f32, for_f64] : polynomials())
      add({name, 1, horner(single ? for_f32 : for_f64)});
  }

  const operation* find(std::string_view name) const {
    const auto found = rows_.find(name);
    return found == rows_.end() ? nullptr : &found->second;
  }

 private:
  // Horner's rule on pairs of terms, which halves the chain of operations that wait for each other.
  static std::string horner(std::span<const double> terms) {
    if (terms.size() <= 1) return fmt::format("{:#}", terms.empty() ? 0 : terms[0]);
    std::string pair = fmt::format("{:#} + a * {:#}", terms[0], terms[1]);
    return terms.size() == 2 ? pair
                             : fmt::format("a * a * ({}) + ({})", horner(terms.subspan(2)), pair);
  }

  void add(const formula& row) {
    std::string& text = texts_.emplace_back(row.text);
    for (const auto& [name, for_f32, for_f64] : constants)
      text = replace_all(text, name, single_ ? for_f32 : for_f64);
    rows_[row.name] = {.name = row.name, .arity = row.arity, .floating = text};
    if (!single_) rows_[row.name].most_lanes = row.most_doubles;
  }

  bool single_;
  std::deque<std::string> texts_;
  std::map<std::string_view, operation> rows_;
};

}  // namespace

const operation* cpu_operation(std::string_view name, dtype type) {
  // Never destroyed: the destructor of a static object may still write a kernel.
  static const auto& singles = *new cpu_table(true);
  static const auto& doubles = *new cpu_table(false);
  if (type != dtype::f32 && type != dtype::f64) return nullptr;
  return (type == dtype::f32 ? singles : doubles).find(name);
}

}  // namespace claret::detail

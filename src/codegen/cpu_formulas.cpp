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
    {"EXP_OVERFLOWS", "89.0", "710.0"},
    {"SAFE_TO_SQUARE", "0x1.0p50", "0x1.0p450"},
    {"RESCALE", "0x1.0p90", "0x1.0p600"},
    // In parts, so that multiples of them can be taken off exactly (Cody and Waite, 1980).
    {"LN2_HIGH", "0x1.62e4p-1", "0x1.62e42feep-1"},
    {"LN2_LOW", "0x1.7f7d1cp-20", "0x1.a39ef35793c76p-33"},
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
      // (sin r - r) / r^3 and (cos r - 1) / r^2 in r^2, for |r| up to pi / 4.
      {"sin_series",
       {-0.166666542, 0.00833212814, -0.00019510394},
       {-0.16666666666666627, 0.0083333333333212042, -0.00019841269828804933, 2.7557313333276404e-6,
        -2.5050700458602608e-8, 1.5893375234371905e-10}},
      {"cos_series",
       {-0.499999997, 0.0416666205, -0.00138866721, 2.43817044e-5},
       {-0.5, 0.041666666666666464, -0.0013888888888861125, 2.480158728354832e-5,
        -2.7557312954683633e-7, 2.0875559192244014e-9, -1.1352048916141625e-11}},
      // erf x / x - 1 in x^2 up to 1, and log erfc x in x - 1 from 1 to 4.
      {"erf_series",
       {0.128379166, -0.376126271, 0.112836001, -0.0268544415, 0.00518952928, -0.000802078726,
        7.88893908e-5},
       {}},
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
};

constexpr auto formulas = std::to_array<formula>({
    // exp a is 2^n (1 + p). The power comes as two factors, so that it can overflow or be
    // subnormal.
    {"doublings", 1, "a * 1.4426950408889634 + ROUNDER"},
    {"first_factor", 1, "as_T((as_U($doublings(a)) + 2 * BIAS) >> 1 << MANTISSA)"},
    {"second_factor", 1, "as_T((as_U($doublings(a)) + 2 * BIAS + 1) >> 1 << MANTISSA)"},
    {"exp_rest", 1, R"(
  const T n = $doublings(a) - ROUNDER, r = a - n * LN2_HIGH - n * LN2_LOW;
  return r + r * r * $exp_series(r);)"},
    {"below_overflow", 1, "a > EXP_OVERFLOWS ? (T)EXP_OVERFLOWS : a"},
    {"exp", 1, R"(
  const T x = $below_overflow(a < EXP_VANISHES ? (T)EXP_VANISHES : a), first = $first_factor(x);
  return (first * $exp_rest(x) + first) * $second_factor(x);)"},
    {"expm1", 1, R"(
  const T x = $below_overflow(a < -40.0 ? (T)-40.0 : a);
  const T first = $first_factor(x), second = $second_factor(x);
  const T inverse = as_T(2 * as_U((T)1.0) - as_U(second));
  return a == 0.0 ? a : (first * $exp_rest(x) + (first - inverse)) * second;)"},
    {"tanh", 1, R"(
  const T less = $expm1(-2.0 * fabs(a));
  return copysign(less / (less + 2.0), a);)"},

    // a is 2^n (1 + f) with 1 + f within a factor of sqrt 2 from 1.
    {"log", 1, R"(
  const U least = as_U((T)0.70710678118654752);
  const U bits = as_U(a < LEAST_NORMAL ? a * 0x1.0p60 : a) + (as_U((T)1.0) - least);
  const T n = as_T(as_U((T)ROUNDER) + (bits >> MANTISSA)) - (a < LEAST_NORMAL ? (T)(ROUNDER + BIAS + 60) : (T)(ROUNDER + BIAS));
  const T f = as_T((bits & ((U)1 << MANTISSA) - 1) + least) - 1.0, s = f / (2.0 + f);
  const T sum = n * LN2_HIGH + (f + (n * LN2_LOW - s * (f - s * s * $log_series(s * s))));
  return a > 0.0 ? (a < INFINITY ? sum : a) : a == 0.0 ? (T)-INFINITY : (T)NAN;)"},
    {"log1p", 1, R"(
  const T sum = 1.0 + a, lost = sum > 0.0 && sum < INFINITY ? (a - (sum - 1.0)) / sum : (T)0.0;
  return a == 0.0 ? a : $log(sum) + lost;)"},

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

    {"hypot", 2, R"(
  const T larger = fabs(a) > fabs(b) ? fabs(a) : fabs(b);
  const T scale = larger > SAFE_TO_SQUARE ? (T)(1.0 / RESCALE) : larger < 1.0 / SAFE_TO_SQUARE ? (T)RESCALE : (T)1.0;
  const T x = a * scale, y = b * scale, inverse = as_T(2 * as_U((T)1.0) - as_U(scale));
  return fabs(a) == INFINITY || fabs(b) == INFINITY ? (T)INFINITY : sqrt(x * x + y * y) * inverse;)"},

    {"power_of_singles", 2, R"(
  const T size = b == 0.0 || fabs(a) == 1.0 ? (T)1.0 : $exp(b * $log(fabs(a)));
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

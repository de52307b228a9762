#include <cmath>
#include <numbers>
#include <set>

#include "array/types.hpp"

// Each operation on every pair of some awkward numbers, against the C library in long double.
namespace {

using namespace support;
using real = long double;
using number = std::complex<real>;

constexpr real infinity = std::numeric_limits<real>::infinity();
constexpr real not_a_number = std::numeric_limits<real>::quiet_NaN();

template <class T>
struct operation {
  std::string name;
  cr::expr (*on_device)(const cr::expr&, const cr::expr&);
  T (*on_host)(T, T);
  bool absolute = false;  // Its error is bounded relative to its operand.
};

#define ROW(name, device, ...)                                                         \
  {name, [](const cr::expr& a, [[maybe_unused]] const cr::expr& b) { return device; }, \
   [](T a, [[maybe_unused]] T b) -> T { return __VA_ARGS__; }}
#define UNARY(name, ...) ROW(#name, cr::name(a), __VA_ARGS__)
#define BINARY(name, ...) ROW(#name, cr::name(a, b), __VA_ARGS__)
#define AS_IN_C(name) UNARY(name, std::name(a))

template <class T>
std::vector<operation<T>> shared_operations() {
  return {AS_IN_C(sqrt),
          AS_IN_C(exp),
          AS_IN_C(log),
          AS_IN_C(log10),
          AS_IN_C(sin),
          AS_IN_C(cos),
          AS_IN_C(tan),
          AS_IN_C(asin),
          AS_IN_C(acos),
          AS_IN_C(atan),
          AS_IN_C(sinh),
          AS_IN_C(cosh),
          AS_IN_C(tanh),
          AS_IN_C(asinh),
          AS_IN_C(acosh),
          AS_IN_C(atanh),
          AS_IN_C(abs),
          AS_IN_C(real),
          AS_IN_C(imag),
          UNARY(angle, std::arg(number(a))),
          UNARY(negative, -a),
          BINARY(add, a + b),
          BINARY(subtract, a - b),
          BINARY(equal, a == b),
          BINARY(not_equal, a != b),
          UNARY(isnan, a != a),
          UNARY(isinf, std::isinf(std::real(a)) || std::isinf(std::imag(a))),
          UNARY(isfinite, std::isfinite(std::real(a)) && std::isfinite(std::imag(a))),
          BINARY(logical_xor, (a != T()) != (b != T())),
          ROW("where", cr::where(a, b, a), a != T() ? b : a)};
}

real python_remainder(real a, real b) {
  const real rest = std::fmod(a, b);
  if (rest == 0) return std::copysign(real{0}, b);
  return (rest < 0) != (b < 0) ? rest + b : rest;
}

real python_quotient(real a, real b) {
  if (b == 0) return a / b;
  if (!std::isfinite(a)) return not_a_number;
  return std::isinf(b) && a != 0 && (a < 0) != (b < 0) ? -1 : std::floor(a / b);
}

real log_of_sum(real a, real b) {
  if (std::isnan(a) || std::isnan(b)) return not_a_number;
  return std::max(a, b) + std::log1p(a == b ? 1 : std::exp(-std::abs(a - b)));
}

std::vector<operation<real>> real_operations() {
  using T = real;
  std::vector<operation<T>> all{
      UNARY(gelu, a / 2 * std::erfc(-a / std::numbers::sqrt2_v<T>)),
      UNARY(gelu_tanh, a / 2 *
                           (1 + std::tanh(std::sqrt(2 / std::numbers::pi_v<T>) *
                                          (a + (0.044715L * a * a * a))))),
      BINARY(logaddexp, log_of_sum(a, b))};
  for (operation<T>& row : all) row.absolute = true;
  all.insert(all.end(), {AS_IN_C(cbrt),
                         AS_IN_C(exp2),
                         AS_IN_C(expm1),
                         AS_IN_C(log2),
                         AS_IN_C(log1p),
                         AS_IN_C(erf),
                         AS_IN_C(erfc),
                         AS_IN_C(ceil),
                         AS_IN_C(floor),
                         AS_IN_C(trunc),
                         AS_IN_C(signbit),
                         UNARY(round, std::nearbyint(a)),
                         UNARY(exp10, std::pow(10.0L, a)),
                         UNARY(rsqrt, 1 / std::sqrt(a)),
                         UNARY(square, a * a),
                         UNARY(reciprocal, 1 / a),
                         UNARY(sign, a == 0 || a != a ? std::abs(a) : std::copysign(1.0L, a)),
                         ROW("relu", cr::relu(a) + 0, a <= 0 ? 0 : a),
                         UNARY(sigmoid, 1 / (1 + std::exp(-a))),
                         UNARY(silu, a / (1 + std::exp(-a))),
                         UNARY(softplus, log_of_sum(a, 0)),
                         BINARY(leaky_relu, a < 0 ? a * b : a),
                         BINARY(multiply, a * b),
                         BINARY(divide, a / b),
                         BINARY(power, std::pow(a, b)),
                         BINARY(fmod, std::fmod(a, b)),
                         BINARY(remainder, python_remainder(a, b)),
                         BINARY(floor_divide, python_quotient(a, b)),
                         BINARY(copysign, std::copysign(a, b)),
                         BINARY(hypot, std::hypot(a, b)),
                         BINARY(atan2, std::atan2(a, b)),
                         BINARY(less, a < b),
                         BINARY(greater_equal, a >= b),
                         BINARY(minimum, a < b || a != a ? a : b),
                         BINARY(maximum, a > b || a != a ? a : b)});
  for (const operation<T>& row : shared_operations<T>()) all.push_back(row);
  return all;
}

bool precedes(number a, number b) {
  return std::pair(a.real(), a.imag()) < std::pair(b.real(), b.imag());
}

// Those for which C does not define the special values.
std::vector<operation<number>> finite_complex_operations() {
  using T = number;
  return {BINARY(multiply, a * b),
          BINARY(divide, a / b),
          BINARY(power, std::pow(a, b)),
          BINARY(less, precedes(a, b)),
          BINARY(less_equal, !precedes(b, a)),
          BINARY(minimum, precedes(b, a) ? b : a),
          BINARY(maximum, precedes(a, b) ? b : a),
          UNARY(square, a * a),
          UNARY(reciprocal, 1.0L / a),
          UNARY(sign, a / std::abs(a)),
          AS_IN_C(conj),
          UNARY(round, T(std::nearbyint(a.real()), std::nearbyint(a.imag()))),
          UNARY(rsqrt, 1.0L / std::sqrt(a)),
          UNARY(exp2, std::pow(2.0L, a)),
          UNARY(exp10, std::pow(10.0L, a)),
          UNARY(log2, std::log(a) / std::log(2.0L)),
          UNARY(expm1, 2.0L * std::exp(a / 2.0L) * std::sinh(a / 2.0L)),
          UNARY(log1p, 2.0L * std::atanh(a / (2.0L + a)))};
}

struct precision {
  real epsilon;
  real least;  // Devices may flush smaller numbers to zero.
  real most;
};

precision precision_of(cr::dtype type) {
  if (type == cr::dtype::f16) return {0x1p-13, 0x1p-24, 65520};
  if (cr::real_type(type) == cr::dtype::f64) return {0x1p-52, 0x1p-1022, 0x1.fffffffffffffp1023};
  return {0x1p-23, 0x1p-126, 0x1.ffffffp127};
}

bool agrees(real actual, real expected, real allowed, const precision& limits, bool signed_zero) {
  if (std::isnan(expected)) return std::isnan(actual);
  if (std::abs(expected) >= limits.most) return actual == expected * infinity;
  if (expected == 0 && actual == 0)
    return !signed_zero || std::signbit(actual) == std::signbit(expected);
  return std::abs(actual - expected) <= allowed + limits.least;
}

bool is_finite(number z) { return std::isfinite(z.real()) && std::isfinite(z.imag()); }

template <class T>
void expect_as_on_host(const std::vector<operation<T>>& operations, const cr::array& a,
                       const cr::array& b, real ulps) {
  const complexes as = download_complex(a);
  const complexes bs = download_complex(b);
  const precision limits = precision_of(a.dtype());
  const auto on_host = [](const operation<T>& op, number x, number y) -> number {
    if constexpr (std::is_same_v<T, real>)
      return op.on_host(x.real(), y.real());
    else
      return op.on_host(x, y);
  };
  batch cases;
  for (const operation<T>& op : operations) {
    cases.add(op.on_device(a, b), [&](const cr::array& result) {
      const complexes actual = download_complex(result);
      for (std::size_t i = 0, failures = 0; i < actual.size() && failures < 4; ++i) {
        const number wanted = on_host(op, as[i], bs[i]);
        const real size = std::max(std::isfinite(wanted.real()) ? std::abs(wanted.real()) : 0,
                                   std::isfinite(wanted.imag()) ? std::abs(wanted.imag()) : 0);
        const real allowed = ulps * limits.epsilon *
                             (op.absolute && is_finite(as[i]) ? size + std::abs(as[i]) : size);
        // C leaves open the signs that come from an undefined angle.
        const bool has_signs = std::is_same_v<T, real> || is_finite(as[i]);
        const auto part_agrees = [&](real got, real expected) {
          const bool open = !has_signs && (expected == 0 || !is_finite(wanted) ||
                                           std::isnan(as[i].real()) || std::isnan(as[i].imag()));
          return agrees(open ? std::copysign(got, expected) : got, expected, allowed, limits,
                        !op.absolute);
        };
        if (part_agrees(actual[i].real(), wanted.real()) &&
            part_agrees(actual[i].imag(), wanted.imag()))
          continue;
        ADD_FAILURE() << op.name << " of " << as[i] << " and " << bs[i] << " is "
                      << std::setprecision(17) << actual[i] << ", not " << wanted;
        ++failures;
      }
    });
  }
}

// Every pair of `values`.
std::pair<cr::array, cr::array> pairs_of(const doubles& values, cr::dtype type) {
  doubles left;
  doubles right;
  for (const double a : values) {
    left.insert(left.end(), values.size(), a);
    right.append_range(values);
  }
  return {upload(left, type), upload(right, type)};
}

using Real = typed_test;
using Complex = typed_test;

TEST_P(Real, EveryOperationMatchesTheCLibrary) {
  const auto [a, b] =
      pairs_of({0.0,  -0.0, 1,  -1,  0.5, -0.75, 1.5,      2.5,       -3,  1e-3,     -1e-20,
                7.25, -12,  30, -80, 200, 1e30,  INFINITY, -INFINITY, NAN, 1.0000001},
               GetParam());
  expect_as_on_host(real_operations(), a, b, 8);
}

// The functions for which CPUs have formulas of claret's own. Most vectors mix small and huge
// numbers.
TEST_P(Real, CommonFunctionsAreAccurateOverTheWholeRange) {
  std::set<std::string> names{"exp", "expm1", "tanh", "log",   "log1p",   "sin", "cos",
                              "tan", "hypot", "erf",  "power", "sigmoid", "gelu"};
  // OpenCL allows a driver's own versions of these up to 16 units in the last place.
  if (cr::default_device().info().type == cr::device_type::cpu) {
    names.insert({"exp2", "sinh", "cosh", "log2", "log10", "asinh", "acosh", "atanh", "cbrt",
                  "asin", "acos", "atan", "atan2", "erfc", "fmod"});
  }
  std::vector<operation<real>> operations = real_operations();
  std::erase_if(operations, [&](const operation<real>& op) { return !names.contains(op.name); });

  const int count = std::getenv("CLARET_SWEEP") != nullptr ? 4000037 : 30011;
  const double widest = -std::log2(precision_of(GetParam()).least);
  doubles values = random_values(count, 1, -1, 1);
  for (int i = 0; i < count; ++i) {
    const double spread = std::array{3.0, 10.0, 31.0, widest}[i % 4];
    values[i] = std::sin(i) * std::exp2(values[i] * spread);
  }
  for (int i = 0; i < count; i += 9) values[i] = std::numbers::pi / 2 * i;
  expect_as_on_host(operations, upload(values, GetParam()),
                    upload(random_values(count, 2, -9, 9), GetParam()),
                    GetParam() == cr::dtype::f16 ? 5 : 3);
}

TEST_P(Real, WholePowersAndTheirLogarithmsAreExact) {
  if (GetParam() == cr::dtype::f16) GTEST_SKIP() << "f16 has the formulas of f32";
  const doubles exponents{0, 1, 2, 3, 4};
  const doubles cubes{0, 1, 8, 27, 64};
  const doubles twos{1, 2, 4, 8, 16};
  const doubles tens{1, 10, 100, 1000, 10000};
  if (cr::default_device().info().type != cr::device_type::cpu)
    GTEST_SKIP() << "a GPU uses its driver's functions";
  const cr::array n = upload(exponents, GetParam());
  const auto [two, ten, cube, root, bits, digits] =
      cr::eval(cr::exp2(n), cr::power(10, n), cr::power(n, cr::full_like(n, 3)),
               cr::cbrt(upload(cubes, GetParam())), cr::log2(upload(twos, GetParam())),
               cr::log10(upload(tens, GetParam())));
  EXPECT_TRUE(all_close(two, twos));
  EXPECT_TRUE(all_close(ten, tens));
  EXPECT_TRUE(all_close(cube, cubes));
  for (const cr::array& back : {root, bits, digits}) EXPECT_TRUE(all_close(back, exponents));
}

TEST_P(Complex, FunctionsHaveTheCutsAndSpecialValuesOfC) {
  const auto [x, y] = pairs_of({0.0, -0.0, 1, -1, 0.6, -0.8, 2, -3, 1e-3, -1e-20, 25, -60, 1e20,
                                INFINITY, -INFINITY, NAN, 1.0000001},
                               cr::real_type(GetParam()));
  expect_as_on_host(shared_operations<number>(), cr::complex(x, y), cr::complex(y, -x), 8);
}

TEST_P(Complex, ArithmeticMatchesTheHost) {
  const auto [x, y] = pairs_of({1, -1.5, 0.5, 2, -3, 1e-4, -2e-4}, cr::real_type(GetParam()));
  const cr::array a = cr::complex(x, y);
  expect_as_on_host(finite_complex_operations(), a, cr::complex(y, cr::where(x > 0, x, 0)), 32);
}

INSTANTIATE_TEST_SUITE_P(Elementwise, Real,
                         testing::Values(cr::dtype::f16, cr::dtype::f32, cr::dtype::f64),
                         type_name);
INSTANTIATE_TEST_SUITE_P(Elementwise, Complex, testing::Values(cr::dtype::c64, cr::dtype::c128),
                         type_name);

}  // namespace

#undef ROW
#undef UNARY
#undef BINARY

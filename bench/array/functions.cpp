#include <fmt/core.h>

#include <cmath>

#include "harness/bench.hpp"

namespace bench {
namespace {

struct function {
  const char* name;
  cr::expr (*on_device)(cr::expr);
  double (*on_host)(double);
};

#define AS_IN_C(name) {#name, cr::name, [](double x) { return std::name(x); }}

const std::vector<function> functions{
    AS_IN_C(sqrt),
    AS_IN_C(exp),
    AS_IN_C(log),
    AS_IN_C(log1p),
    AS_IN_C(sin),
    AS_IN_C(cos),
    AS_IN_C(tanh),
    AS_IN_C(erf),
    AS_IN_C(floor),
    {"gelu", cr::gelu, [](double x) { return x / 2 * std::erfc(-x / std::sqrt(2.0)); }},
    {"softplus", cr::softplus, [](double x) { return std::log1p(std::exp(x)); }},
    {"x to the power 1.5", [](cr::expr x) { return cr::power(x, 1.5); },
     [](double x) { return std::pow(x, 1.5); }},
    {"hypot(x, 2)", [](cr::expr x) { return cr::hypot(x, 2); },
     [](double x) { return std::hypot(x, 2); }},
    {"atan2(x, 2)", [](cr::expr x) { return cr::atan2(x, 2); },
     [](double x) { return std::atan2(x, 2); }}};

void report_functions(cr::dtype type) {
  const int exponent = on_gpu() ? 26 : 23;
  const cr::array x = 4 * cr::abs(random_array({1L << exponent}, type));
  for (const function& f : functions) {
    cr::array y;
    const double seconds = time_of([&] { y = f.on_device(x); });
    require_near(y(-1).item<double>(), f.on_host(x(-1).item<double>()), 1e-5, f.name);
    report({.work = fmt::format("{}, 2^{} {}", f.name, exponent, cr::name_of(type)),
            .seconds = seconds,
            .bytes = 2.0 * static_cast<double>(x.size() * cr::itemsize(type))});
  }
}

const suite singles("functions-f32", [] { report_functions(cr::dtype::f32); });
const suite doubles("functions-f64", [] { report_functions(cr::dtype::f64); });

const suite random_numbers("random", [] {
  const int exponent = on_gpu() ? 26 : 23;
  const auto measure = [&](const char* name, const cr::expr& numbers, double mean_square) {
    cr::array x;
    const double seconds = time_of([&] { x = numbers; });
    require_near(cr::mean(x * x).item<double>(), mean_square, 2e-3, name);
    report({.work = fmt::format("{}, 2^{} f32", name, exponent),
            .seconds = seconds,
            .bytes = 4.0 * static_cast<double>(x.size())});
  };
  measure("uniform", cr::random::uniform({1L << exponent}, 1, cr::dtype::f32), 1.0 / 3);
  measure("normal", cr::random::normal({1L << exponent}, 1, cr::dtype::f32), 1);
});

}  // namespace
}  // namespace bench

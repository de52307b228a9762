#include <fmt/core.h>

#include <cmath>

#include "array/viennacl.hpp"
#include "harness/bench.hpp"

namespace bench {
namespace {

int exponent() { return on_gpu() ? 26 : 24; }

double silu_seconds(const std::vector<float>& values) {
  const cr::array x = cr::from_host(values);
  cr::array y;
  const double seconds = time_of([&] { y = x * cr::sigmoid(x); });
  require_near(y(-1).item<double>(), values.back() / (1 + std::exp(-values.back())), 1e-5, "SiLU");
  return seconds;
}

const suite large_silu("A1", [] {
  const std::vector<float> values = random_floats(1L << exponent());
  report({.work = fmt::format("SiLU, 2^{} f32", exponent()),
          .seconds = silu_seconds(values),
          .bytes = 8.0 * static_cast<double>(values.size()),
          .peers = {{"ViennaCL", viennacl_silu_seconds(values)}}});
});

const suite distance("A2", [] {
  const std::vector<float> a = random_floats(1L << exponent(), 1);
  const std::vector<float> b = random_floats(1L << exponent(), 2);
  const cr::array x = cr::from_host(a);
  const cr::array y = cr::from_host(b);
  cr::array d;
  const double seconds = time_of([&] { d = cr::norm(x - y); });
  double squares = 0;
  for (std::size_t i = 0; i < a.size(); ++i) squares += std::pow(a[i] - b[i], 2);
  require_near(d.item<double>(), std::sqrt(squares), 1e-6, "the norm");
  report({.work = fmt::format("norm(x - y), 2^{} f32", exponent()),
          .seconds = seconds,
          .bytes = 8.0 * static_cast<double>(a.size()),
          .peers = {{"ViennaCL", viennacl_distance_seconds(a, b)}}});
});

const suite small_silu("A3", [] {
  const std::vector<float> values = random_floats(4096);
  report({.work = "SiLU, 4,096 f32",
          .seconds = silu_seconds(values),
          .peers = {{"raw launch", raw_triad_seconds(4096)},
                    {"ViennaCL", viennacl_silu_seconds(values)}}});
  const cr::array x = cr::from_host(values);
  const auto compiled = cr::compile([](const cr::expr& v) { return v * cr::sigmoid(v); });
  cr::array y;
  report({.work = "the same through compile", .seconds = time_of([&] { y = compiled(x); })});
  report({.work = "norm of the same", .seconds = time_of([&] { y = cr::norm(x); })});
});

// The two rows above on other types and views. `y_bytes` is what is read of `y`.
void report_forms(const std::string& form, const cr::expr& x, const cr::expr& y, double y_bytes) {
  const auto bytes = static_cast<double>(x.size() * cr::itemsize(x.dtype()));
  const bool has_silu = cr::is_inexact(x.dtype()) && !cr::is_complex(x.dtype());
  const bool repeats = y_bytes < bytes;
  cr::array result;
  const auto map = [&](const cr::expr& v) { return has_silu ? v * cr::sigmoid(v) : (v * v) + 1; };
  const double map_seconds = time_of([&] { result = map(repeats ? x + y : y); });
  report({.work = fmt::format("{}, {}", has_silu ? "SiLU" : "x * x + 1", form),
          .seconds = map_seconds,
          .bytes = 2 * bytes});
  report({.work = "norm(x - y), " + form,
          .seconds = time_of([&] { result = cr::norm(x - y); }),
          .bytes = bytes + y_bytes});
}

const suite forms("A-forms", [] {
  const std::int64_t rows = 1L << (exponent() - 12);
  const cr::array x = random_array({rows, 4096}, cr::dtype::f32, 1);
  const cr::array y = random_array({rows, 4096}, cr::dtype::f32, 2);
  const auto both = [](const std::string& form, const cr::array& a, const cr::array& b) {
    report_forms(form, a, b, static_cast<double>(b.size() * cr::itemsize(b.dtype())));
  };
  const auto repeated = [](const cr::expr& a, std::size_t times) {
    return cr::concatenate(std::vector(times, a));
  };
  both("f16", cr::astype(repeated(x, 2), cr::dtype::f16),
       cr::astype(repeated(y, 2), cr::dtype::f16));
  both("i8", cr::astype(repeated(x, 4) * 60, cr::dtype::i8),
       cr::astype(repeated(y, 4) * 60, cr::dtype::i8));
  both("c64", cr::complex(x, y), cr::complex(y, -x));
  both("transposed", x, cr::transpose(cr::reshape(y, {4096, rows})));
  const cr::slice odd{0, (rows - 1) * 4095};
  both("transposed, odd sides", cr::reshape(cr::reshape(x, {-1})(odd), {rows - 1, 4095}),
       cr::transpose(cr::reshape(cr::reshape(y, {-1})(odd), {4095, rows - 1})));
  both("offset by one", cr::reshape(x, {-1})(cr::slice{0, -1}), cr::reshape(y, {-1})(cr::slice{1}));
  both("without the border", x(cr::slice{1, -1}, cr::slice{1, -1}),
       y(cr::slice{1, -1}, cr::slice{1, -1}));
  both("a row broadcast", x, y(0));
  both("a row broadcast, odd sides", cr::reshape(cr::reshape(x, {-1})(odd), {rows - 1, 4095}),
       y(0, cr::slice{0, -1}));
  both("a column broadcast", x, cr::copy(y(cr::slice{}, cr::slice{0, 1})));
});

const suite streams("A-stream", [] {
  const std::int64_t size = 1L << exponent();
  const auto bytes = 4 * static_cast<double>(size);
  const cr::array x = random_array({size}, cr::dtype::f32, 1);
  const cr::array y = random_array({size}, cr::dtype::f32, 2);
  cr::array z;
  report({.work = "z = x + 2 * y",
          .seconds = time_of([&] { z = x + 2 * y; }),
          .bytes = 3 * bytes,
          .peers = {{"raw triad", raw_triad_seconds(size)}}});
  report({.work = "z += 2 * x", .seconds = time_of([&] { z += 2 * x; }), .bytes = 3 * bytes});
  report(
      {.work = "vdot(x, y)", .seconds = time_of([&] { z = cr::vdot(x, y); }), .bytes = 2 * bytes});
  report({.work = "sum(x)", .seconds = time_of([&] { z = cr::sum(x); }), .bytes = bytes});
});

}  // namespace
}  // namespace bench

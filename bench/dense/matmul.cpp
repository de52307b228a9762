#include "claret/matmul.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "claret/nmf.hpp"
#include "dense/matmul.hpp"
#include "dense/peers.hpp"

namespace bench {
namespace {

using cr::dtype;
using cr::detail::product_size;

struct product_row {
  product_size size;
  dtype type = dtype::f32;
  std::string_view transposed = "NN";
  bool is_portable = false;
};

cr::array operand(const cr::dims& shape, dtype type, bool is_transposed, int seed) {
  const cr::dims stored = is_transposed ? cr::dims{shape[0], shape[2], shape[1]} : shape;
  const cr::expr values = cr::eval(2 * cr::random::uniform(stored, seed, type) - 1);
  return is_transposed ? cr::swapaxes(values, 1, 2) : values;
}

// C x = A (B x) for a random x tests every element at once (Freivalds, 1977).
void require_product(const cr::expr& a, const cr::expr& b, const cr::expr& c) {
  const dtype wide = cr::promote_types(c.dtype(), dtype::f32);
  const auto times = [&](const cr::expr& matrix, const cr::expr& x) {
    return cr::array(cr::expand_dims(cr::sum(cr::astype(matrix, wide) * x, -1), 1));
  };
  const cr::array x = cr::random::normal({c.shape().back()}, 3, wide);
  const cr::array expected = times(a, times(b, x));
  const auto error = (cr::norm(times(c, x) - expected) / cr::norm(expected)).item<double>();
  const bool is_double = cr::real_type(wide) == dtype::f64;
  require(error < (c.dtype() == dtype::f16 ? 1e-3
                   : is_double             ? 1e-13
                                           : 2e-5),
          fmt::format("the product is off by {}", error));
}

row measure(const product_row& wanted) {
  const auto [batches, rows, columns, depth] = wanted.size;
  const cr::array a = operand({batches, rows, depth}, wanted.type, wanted.transposed[0] == 'T', 1);
  const cr::array b =
      operand({batches, depth, columns}, wanted.type, wanted.transposed[1] == 'T', 2);
  std::optional<cr::detail::tiling> tile;
  if (wanted.is_portable)
    tile = cr::detail::portable_tiling(a.device().info(), wanted.type, wanted.size);
  cr::array c;
  const double batch_length = on_gpu() ? 0.015 : outlasting_openblas;
  row result{
      .work = fmt::format("{} {}{} x {} x {} {}{}", cr::name_of(wanted.type),
                          batches > 1 ? fmt::format("{} of ", batches) : "", rows, columns, depth,
                          wanted.transposed, wanted.is_portable ? ", portable" : ""),
      .seconds = time_of([&] { c = tile ? cr::detail::matmul_with(a, b, tile) : cr::matmul(a, b); },
                         batch_length)};
  require_product(a, b, c);
  const auto bytes =
      static_cast<double>((a.size() + b.size() + c.size()) * cr::itemsize(wanted.type));
  const double operations =
      (cr::is_complex(wanted.type) ? 8.0 : 2.0) * static_cast<double>(c.size() * depth);
  constexpr double balance = 20;  // Below this many operations a byte, memory is the limit.
  if (operations < balance * bytes) {
    result.bytes = bytes;
  } else {
    result.operations = operations;
  }
  return result;
}

product_size square(std::int64_t n) { return {1, n, n, n}; }
std::int64_t large() { return on_gpu() ? 4096 : 1024; }

void report_square(std::int64_t n, dtype type) {
  row result = measure({square(n), type});
  if (on_gpu()) {
    result.peers = {{"CLBlast", clblast_seconds(n, type)},
                    {"ViennaCL", viennacl_product_seconds(n, type)}};
  } else {
    result.peers = {{"OpenBLAS", openblas_seconds(n, type)}};
  }
  report(result);
}

// Rows of f16 stay aligned to 16 bytes.
void report_nearby(dtype type, bool is_portable = false) {
  const std::int64_t n = large();
  for (const std::string_view transposed : {"NT", "TN", "TT"})
    report(measure({square(n), type, transposed, is_portable}));
  const std::int64_t off = type == dtype::f16 ? 8 : 1;
  report(measure({{1, n - 1, n + off, 1000 + (off % 8)}, type, "NN", is_portable}));
  report(measure({{1, n - off, n + off, n - off}, type, "TT", is_portable}));
}

// A GPU's clock follows the power that it has just drawn, so rivals take short turns.
std::array<double, 2> times_in_turn(const std::array<std::function<void()>, 2>& rivals) {
  constexpr double batch_length = 0.001;
  const int turns = on_gpu() ? 15 : 1;
  std::array<double, 2> means{};
  for (int turn = 0; turn < 2 * turns; ++turn)
    means[turn % 2] += time_of(rivals[turn % 2], batch_length) / turns;
  return means;
}

void report_tails(dtype type) {
  const std::int64_t n = large();
  const cr::array a = operand({1, n, n}, type, false, 1);
  const cr::array b = operand({1, n, n}, type, false, 2);
  const cr::array old = operand({1, n, n}, type, false, 3);
  const cr::array bias = operand({1, 1, n}, type, false, 4);
  cr::array c;
  const auto report_tail = [&](std::string_view name,
                               const std::function<cr::expr(cr::expr)>& tail) {
    const auto [plain, fused] =
        times_in_turn({[&] { c = cr::matmul(a, b); }, [&] { c = tail(cr::matmul(a, b)); }});
    report({.work = fmt::format("{} n = {}, {}", cr::name_of(type), n, name),
            .seconds = fused,
            .operations = 2 * std::pow(n, 3),
            .peers = {{"no tail", plain}}});
  };
  report_tail("relu(a b + bias)", [&](const cr::expr& p) { return cr::relu(p + bias); });
  report_tail("alpha a b + beta c", [&](const cr::expr& p) { return 1.5 * p + 0.5 * old; });
  report_tail("gelu(a b)", [&](const cr::expr& p) { return cr::gelu(p); });
}

const suite singles("G1", [] {
  if (!on_gpu()) return;
  report_square(large(), dtype::f32);
  report(measure({square(large()), dtype::f32, "NN", true}));
});

const suite doubles("G2", [] {
  if (on_gpu()) report_square(large(), dtype::f64);
});

const suite halves("G3", [] { report(measure({square(large()), dtype::f16})); });

const suite small("G4", [] {
  if (on_gpu()) report_square(1024, dtype::f32);
  report_square(256, dtype::f32);
});

const suite on_cpu("C2", [] {
  if (on_gpu()) return;
  for (const dtype type : {dtype::f32, dtype::f64}) report_square(1024, type);
});

const suite nearby("G-near", [] {
  for (const dtype type : {dtype::f32, dtype::f64, dtype::f16}) report_nearby(type);
  if (!on_gpu()) return;
  report_nearby(dtype::f32, true);
  for (const std::int64_t n : {1024, 256})
    report(measure({{1, n - 1, n + 1, n - 1}, dtype::f32, "TN"}));
});

const suite tails("G-tail", [] {
  for (const dtype type : {dtype::f32, dtype::f64, dtype::f16}) report_tails(type);
});

const suite shapes("G-shape", [] {
  const std::int64_t n = large();
  for (const std::string_view transposed : {"NN", "TN"}) {
    report(measure({{1, 2 * n, 1, 2 * n}, dtype::f32, transposed}));
    report(measure({{1, 2 * n, 8, 2 * n}, dtype::f32, transposed}));
  }
  report(measure({{1, n * n / 16, 32, 32}}));
  report(measure({{1, 32, 32, n * n / 16}, dtype::f32, "TN"}));
  report(measure({{1, n, n, 128}, dtype::f64}));
  for (const std::int64_t side : {4, 16, 32, 64})
    report(measure({{n * n / (side * side), side, side, side}}));
  for (const dtype type : {dtype::c64, dtype::c128}) report(measure({square(n / 2), type}));
});

// The difference of two runs leaves out checking the input and the first error.
const suite factorisation("G5", [] {
  constexpr std::int64_t rank = 32;
  const std::int64_t rows = 2 * large();
  const std::int64_t columns = large();
  const std::int64_t iterations = on_gpu() ? 200 : 20;
  const cr::array v = cr::random::uniform({rows, columns}, 1, dtype::f32);
  for (const cr::nmf_method method : {cr::nmf_method::multiplicative, cr::nmf_method::hals}) {
    cr::nmf_result result;
    const auto seconds_for = [&](std::int64_t limit) {
      return time_of([&] {
        result = cr::nmf(v, rank, {.method = method, .tolerance = 0, .max_iterations = limit});
      });
    };
    const double set_up = seconds_for(0);
    row measured{.work = fmt::format("NMF {} x {} f32, rank 32, {} iteration", rows, columns,
                                     cr::name_of(method)),
                 .seconds = (seconds_for(iterations) - set_up) / static_cast<double>(iterations),
                 .bytes = 8.0 * static_cast<double>(v.size()),
                 .note = fmt::format("after {:.2f} ms of set-up", set_up * 1e3)};
    require_near(result.error,
                 (cr::norm(v - cr::matmul(result.w, result.h)) / cr::norm(v)).item<double>(), 1e-4,
                 "the error");
    if (on_gpu() && method == cr::nmf_method::multiplicative) {
      measured.peers = {{"ViennaCL", viennacl_nmf_seconds(rows, columns, rank)}};
    }
    report(measured);
  }
});

}  // namespace
}  // namespace bench

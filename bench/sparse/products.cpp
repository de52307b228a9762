#include <fmt/core.h>

#include <algorithm>

#include "claret/matrix_market.hpp"
#include "sparse/peers.hpp"

namespace bench {
namespace {

void report_product(const std::string& work, const cr::sparse_matrix& a, bool with_peers) {
  const host_matrix host = host_matrix::of(a);
  const std::vector<double> values = random_doubles(a.columns(), 7);
  const cr::array x = cr::from_host(values);
  cr::array y;
  row measured{.work = work,
               .seconds = time_of([&] { y = cr::matmul(a, x); }),
               .operations = 2.0 * static_cast<double>(a.nnz()),
               .note = std::string(cr::name_of(a.format()))};
  require(host.residual(values, y.to_host<double>()) < 1e-13, work);
  if (with_peers) {
    const bool skewed = a.format() == cr::sparse_format::balanced;
    measured.peers.push_back({"ViennaCL", viennacl_product_seconds(host, values, skewed)});
    if (!on_gpu()) measured.peers.push_back({"Eigen", eigen_product_seconds(host, values)});
  }
  report(measured);
}

const suite stencil("S1", [] {
  const std::int64_t n = on_gpu() ? 160 : 64;
  report_product(fmt::format("SpMV f64, Poisson {}^3", n), cr::poisson({n, n, n}), true);
});

const suite other_stencils("S1-near", [] {
  const std::int64_t n = on_gpu() ? 159 : 63;
  const cr::sparse_matrix a = cr::poisson({n, n, n});
  report_product(fmt::format("SpMV f64, Poisson {}^3", n), a, false);
  report_product("the same with values that need f64", a.with_values(a.values() / 3), false);
  report_product("the same as balanced CSR", a.with_format(cr::sparse_format::balanced), false);
});

const suite skewed_rows("S2", [] {
  const cr::sparse_matrix a = power_law(on_gpu() ? 1 << 21 : 1 << 18).on_device();
  report_product(fmt::format("SpMV f64, {} power-law rows, {} entries", a.rows(), a.nnz()), a,
                 true);
});

const suite real_matrices("S-real", [] {
  const std::filesystem::path folder = data_path("matrices");
  if (!std::filesystem::exists(folder)) return skip("no matrices; set CLARET_TEST_DATA");
  std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(folder), {});
  std::ranges::sort(files);
  for (const std::filesystem::path& file : files) {
    if (file.extension() != ".mtx") continue;
    const cr::sparse_matrix a = cr::read_sparse(file);
    if (!cr::is_complex(a.dtype())) report_product("SpMV f64, " + file.stem().string(), a, true);
  }
});

const suite algebra("S-algebra", [] {
  const std::int64_t n = on_gpu() ? 160 : 48;
  const cr::sparse_matrix a = cr::poisson({n, n, n});
  const cr::sparse_matrix square = cr::matmul(a, a);
  const cr::array x = cr::from_host(random_doubles(a.rows()));
  require_near(cr::vdot(x, cr::matmul(square, x)).item<double>(),
               cr::vdot(cr::matmul(a, x), cr::matmul(a, x)).item<double>(), 1e-12, "x' A A x");
  const auto time = [&](const std::string& work, const std::function<void()>& call) {
    report({.work = fmt::format("{}, Poisson {}^3", work, n), .seconds = time_of(call)});
  };
  time("A A", [&] { cr::matmul(a, a); });
  time("(A A) A", [&] { cr::matmul(square, a); });
  time("A + A A", [&] { a + square; });
  time("transpose", [&] { cr::transpose(a.with_values(a.values())); });
  time("analysis and first product", [&] { cr::eval(cr::matmul(a.with_format({}), x)); });
  const cr::array block = random_array({a.rows(), 16}, cr::dtype::f64);
  time("A times 16 vectors", [&] { cr::eval(cr::matmul(a, block)); });
});

}  // namespace
}  // namespace bench

#include <fmt/core.h>

#include <cmath>

#include "claret/linalg.hpp"
#include "claret/matmul.hpp"
#include "harness/bench.hpp"
#include "linalg/peers.hpp"

namespace bench {
namespace {

using cr::array;
using cr::expr;
using peer_list = std::vector<peer_time>;

// Both sides are applied to a random vector, so that a check costs no product of matrices.
void require_equal(const expr& actual, const expr& expected, const std::string& what) {
  const auto error = (cr::norm(actual - expected) / cr::norm(expected)).item<double>();
  require(error < 1e-9, fmt::format("{} is off by {}", what, error));
}

struct problem {
  explicit problem(std::int64_t size)
      : n(size),
        general(cr::random::normal({n, n}, 1)),
        definite(general + cr::transpose(general) + 4 * std::sqrt(n) * cr::eye(n)),
        x(cr::random::normal({n}, 2)) {}

  void measure(const std::string& work, double cubes, const std::function<void()>& run,
               const peer_list& peers) const {
    report({.work = fmt::format("{} f64, n = {}", work, n),
            .seconds = time_of(run),
            .operations = cubes * std::pow(n, 3),
            .peers = peers});
  }

  std::int64_t n;
  array general, definite, x;
};

peer_list lapack(double (*seconds)(std::vector<double>, int), const array& a, bool wanted) {
  if (!wanted) return {};
  return {{"OpenBLAS", seconds(a.to_host<double>(), static_cast<int>(a.shape()[0]))}};
}

void factorisations(std::int64_t n, bool with_peers) {
  const problem p(n);
  const array b = cr::matmul(p.general, p.x);
  require_equal(cr::matmul(p.general, cr::solve(p.general, b)), b, "LU");
  peer_list peers = lapack(lapack_lu_seconds, p.general, with_peers);
  if (!peers.empty()) {
    peers.push_back(
        {"ViennaCL, without pivoting", viennacl_lu_seconds(p.definite.to_host<double>(), n)});
  }
  p.measure("LU", 2.0 / 3, [&] { cr::lu_factor{p.general}; }, peers);

  require_equal(cr::cho_factor(p.definite).solve(cr::matmul(p.definite, p.x)), p.x, "Cholesky");
  p.measure(
      "Cholesky", 1.0 / 3, [&] { cr::cho_factor{p.definite}; },
      lapack(lapack_cholesky_seconds, p.definite, with_peers));

  require_equal(cr::matmul(p.general, cr::qr_factor(p.general).solve(b)), b, "QR");
  p.measure(
      "QR", 4.0 / 3, [&] { cr::qr_factor{p.general}; },
      lapack(lapack_qr_seconds, p.general, with_peers));
}

void spectra(std::int64_t n, bool with_peers) {
  const problem p(n);
  const auto [w, V] = cr::eigh(p.definite);
  require_equal(cr::matmul(V, w * cr::matmul(p.x, V)), cr::matmul(p.definite, p.x), "eigh");
  require_equal(cr::matmul(V, cr::matmul(p.x, V)), p.x, "the eigenvectors' orthogonality");
  p.measure(
      "eigh with vectors", 0, [&] { cr::eigh(p.definite); },
      lapack(lapack_eigh_seconds, p.definite, with_peers));

  const auto [U, S, Vh] = cr::svd(p.general);
  require_equal(cr::matmul(U, S * cr::matmul(Vh, p.x)), cr::matmul(p.general, p.x), "svd");
  p.measure(
      "svd with vectors", 0, [&] { cr::svd(p.general); },
      lapack(lapack_svd_seconds, p.general, with_peers));
}

void batches() {
  const std::int64_t count = on_gpu() ? 100'000 : 5'000;
  const array a = cr::random::normal({count, 8, 8}, 1);
  require_equal(cr::matmul(a, cr::inv(a)), cr::broadcast_to(cr::eye(8), a.shape()), "inv");
  report({.work = fmt::format("inv f64, {} matrices of 8 x 8", count),
          .seconds = time_of([&] { cr::inv(a); })});
}

void l1() { factorisations(on_gpu() ? 8192 : 1024, true); }
void l1_nearby() { factorisations(on_gpu() ? 8191 : 1023, false); }
void l2() { spectra(on_gpu() ? 2048 : 512, true); }
void l2_nearby() { spectra(on_gpu() ? 2047 : 511, false); }

const suite factorisation_rows("L1", l1);
const suite odd_factorisation_rows("L1-odd", l1_nearby);
const suite spectrum_rows("L2", l2);
const suite odd_spectrum_rows("L2-odd", l2_nearby);
const suite batch_rows("L-batch", batches);

}  // namespace
}  // namespace bench

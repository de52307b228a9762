#include "harness/viennacl.hpp"

#include <viennacl/linalg/nmf.hpp>
#include <viennacl/linalg/prod.hpp>
#include <viennacl/matrix.hpp>

#include "dense/peers.hpp"

namespace bench {
namespace {

template <class T>
viennacl::matrix<T> positive_matrix(std::int64_t rows, std::int64_t columns, unsigned seed) {
  start_viennacl();
  viennacl::matrix<T> result(rows, columns);
  const std::vector<float> drawn = random_floats(rows * columns, seed);
  std::vector<T> padded(result.internal_size());
  for (std::int64_t i = 0; i < rows * columns; ++i) {
    padded[(i / columns * result.internal_size2()) + (i % columns)] = std::abs(drawn[i]);
  }
  viennacl::fast_copy(padded.data(), padded.data() + padded.size(), result);
  return result;
}

template <class T>
double product_seconds(std::int64_t n) {
  const viennacl::matrix<T> a = positive_matrix<T>(n, n, 1);
  const viennacl::matrix<T> b = positive_matrix<T>(n, n, 2);
  viennacl::matrix<T> c(n, n);
  return time_of([&] { c = viennacl::linalg::prod(a, b); });
}

}  // namespace

double viennacl_product_seconds(std::int64_t n, cr::dtype type) {
  return type == cr::dtype::f32 ? product_seconds<float>(n) : product_seconds<double>(n);
}

double viennacl_nmf_seconds(std::int64_t rows, std::int64_t columns, std::int64_t rank) {
  constexpr int iterations = 10;
  const viennacl::matrix<float> v = positive_matrix<float>(rows, columns, 1);
  viennacl::matrix<float> w = positive_matrix<float>(rows, rank, 2);
  viennacl::matrix<float> h = positive_matrix<float>(rank, columns, 3);
  const viennacl::linalg::nmf_config limits(0, 0, iterations);
  return time_of([&] { viennacl::linalg::nmf(v, w, h, limits); }) / iterations;
}

}  // namespace bench

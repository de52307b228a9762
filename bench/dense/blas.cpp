#include <cblas.h>
#include <clblast.h>

#include "dense/peers.hpp"
#include "graph/node.hpp"

namespace bench {
namespace {

template <class T, class Gemm>
double host_seconds(int n, const Gemm& gemm) {
  const std::vector<float> values = random_floats(2L * n * n);
  const std::vector<T> operands(values.begin(), values.end());
  std::vector<T> c(operands.size() / 2);
  return time_of(
      [&] {
        gemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, operands.data(), n,
             operands.data() + c.size(), n, 0, c.data(), n);
      },
      outlasting_openblas);
}

template <class T>
double device_seconds(std::int64_t n) {
  const auto matrix = [&](unsigned seed) { return random_array({n, n}, cr::dtype_of<T>, seed); };
  const std::array matrices{matrix(1), matrix(2), matrix(3)};
  const auto memory = [&](int index) { return matrices[index].node()->storage->handle(); };
  cl_command_queue queue = handles().queue;
  return time_of([&] {
    const clblast::StatusCode status = clblast::Gemm<T>(
        clblast::Layout::kRowMajor, clblast::Transpose::kNo, clblast::Transpose::kNo, n, n, n, 1,
        memory(0), 0, n, memory(1), 0, n, 0, memory(2), 0, n, &queue);
    require(status == clblast::StatusCode::kSuccess, "CLBlast's status");
  });
}

}  // namespace

double openblas_seconds(std::int64_t n, cr::dtype type) {
  return type == cr::dtype::f32 ? host_seconds<float>(static_cast<int>(n), cblas_sgemm)
                                : host_seconds<double>(static_cast<int>(n), cblas_dgemm);
}

double clblast_seconds(std::int64_t n, cr::dtype type) {
  return type == cr::dtype::f32 ? device_seconds<float>(n) : device_seconds<double>(n);
}

}  // namespace bench

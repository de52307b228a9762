#include <chrono>
#include <cstddef>

#include "harness/bench.hpp"
#include "linalg/peers.hpp"

// Fortran passes the length of each string after the other arguments.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void dgetrf_(int* m, int* n, double* a, int* lda, int* pivots, int* info);
void dpotrf_(const char* triangle, int* n, double* a, int* lda, int* info, std::size_t);
void dgeqrf_(int* m, int* n, double* a, int* lda, double* tau, double* work, int* size, int* info);
void dsyevd_(const char* job, const char* triangle, int* n, double* a, int* lda, double* values,
             double* work, int* size, int* integers, int* integer_count, int* info, std::size_t,
             std::size_t);
void dgesdd_(const char* job, int* m, int* n, double* a, int* lda, double* values, double* u,
             int* ldu, double* vt, int* ldvt, double* work, int* size, int* integers, int* info,
             std::size_t);
}
// NOLINTEND(readability-identifier-naming)

namespace bench {
namespace {

// Enough for each of the routines.
struct workspace {
  explicit workspace(int n, int squares = 0)
      : size((squares * n * n) + (256 * n)),
        integer_count(8 * n),
        values(n),
        work(size),
        integers(integer_count) {}

  int size, integer_count;
  std::vector<double> values, work;
  std::vector<int> integers;
};

// One call, as it spoils its matrix.
double seconds_of(const std::function<void(int*)>& routine) {
  int info = 0;
  const auto start = std::chrono::steady_clock::now();
  routine(&info);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  require(info == 0, "LAPACK reports a failure");
  return taken.count();
}

}  // namespace

double lapack_lu_seconds(std::vector<double> a, int n) {
  workspace w(n);
  return seconds_of([&](int* info) { dgetrf_(&n, &n, a.data(), &n, w.integers.data(), info); });
}

double lapack_cholesky_seconds(std::vector<double> a, int n) {
  return seconds_of([&](int* info) { dpotrf_("L", &n, a.data(), &n, info, 1); });
}

double lapack_qr_seconds(std::vector<double> a, int n) {
  workspace w(n);
  return seconds_of([&](int* info) {
    dgeqrf_(&n, &n, a.data(), &n, w.values.data(), w.work.data(), &w.size, info);
  });
}

double lapack_eigh_seconds(std::vector<double> a, int n) {
  workspace w(n, 3);
  return seconds_of([&](int* info) {
    dsyevd_("V", "L", &n, a.data(), &n, w.values.data(), w.work.data(), &w.size, w.integers.data(),
            &w.integer_count, info, 1, 1);
  });
}

double lapack_svd_seconds(std::vector<double> a, int n) {
  workspace w(n, 5);
  std::vector<double> u(a.size());
  std::vector<double> vt(a.size());
  return seconds_of([&](int* info) {
    dgesdd_("S", &n, &n, a.data(), &n, w.values.data(), u.data(), &n, vt.data(), &n, w.work.data(),
            &w.size, w.integers.data(), info, 1);
  });
}

}  // namespace bench

#pragma once

#include <cstdint>
#include <vector>

// Seconds for one factorisation of the `n` by `n` matrix `a`.
namespace bench {

double lapack_lu_seconds(std::vector<double> a, int n);
double lapack_cholesky_seconds(std::vector<double> a, int n);
double lapack_qr_seconds(std::vector<double> a, int n);
double lapack_eigh_seconds(std::vector<double> a, int n);
double lapack_svd_seconds(std::vector<double> a, int n);

/// ViennaCL does not pivot, so `a` should be positive definite.
double viennacl_lu_seconds(std::vector<double> a, std::int64_t n);

}  // namespace bench

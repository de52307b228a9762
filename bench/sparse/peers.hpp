#pragma once

#include <cstdint>
#include <vector>

#include "claret/solve_method.hpp"
#include "sparse/problems.hpp"

namespace bench {

/// The faster of its CSR and its sliced ELL, or with `skewed` its CSR.
double viennacl_product_seconds(const host_matrix& a, const std::vector<double>& x, bool skewed);

/// For each of `iterations` steps of CG, BiCGStab or GMRES(30), without a preconditioner.
double viennacl_iteration_seconds(const host_matrix& a, const std::vector<double>& b,
                                  cr::solve_method method, std::int64_t iterations);

double eigen_product_seconds(const host_matrix& a, const std::vector<double>& x);
double eigen_cg_iteration_seconds(const host_matrix& a, const std::vector<double>& b,
                                  std::int64_t iterations);

}  // namespace bench

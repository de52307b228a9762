#pragma once

#include <cstdint>

#include "harness/bench.hpp"

// Seconds for a product of random square matrices of f32 or f64.
namespace bench {

double openblas_seconds(std::int64_t n, cr::dtype type);
double clblast_seconds(std::int64_t n, cr::dtype type);
double viennacl_product_seconds(std::int64_t n, cr::dtype type);

/// Seconds for each multiplicative iteration on a random f32 matrix.
double viennacl_nmf_seconds(std::int64_t rows, std::int64_t columns, std::int64_t rank);

}  // namespace bench

#pragma once

#include "claret/preconditioner.hpp"
#include "harness/bench.hpp"

namespace bench {

/// Set-up and CG to 1e-8, with ViennaCL's counterpart of `jacobi`, `paric` or `amg`.
double viennacl_cg_seconds(const cr::sparse_matrix& a, const cr::array& b, cr::preconditioner kind);

}  // namespace bench

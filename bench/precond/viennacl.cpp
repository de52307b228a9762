#include "harness/viennacl.hpp"

#include <viennacl/compressed_matrix.hpp>
#include <viennacl/linalg/amg.hpp>
#include <viennacl/linalg/cg.hpp>
#include <viennacl/linalg/ilu.hpp>
#include <viennacl/linalg/jacobi_precond.hpp>

#include "precond/peers.hpp"

namespace bench {

double viennacl_cg_seconds(const cr::sparse_matrix& a, const cr::array& b,
                           cr::preconditioner kind) {
  namespace linalg = viennacl::linalg;
  using matrix = viennacl::compressed_matrix<double>;
  start_viennacl();
  matrix csr;
  csr.set(a.offsets().to_host<int>().data(), a.indices().to_host<int>().data(),
          a.values().to_host<double>().data(), a.rows(), a.columns(), a.nnz());
  viennacl::vector<double> right_side(b.size());
  viennacl::fast_copy(b.to_host<double>(), right_side);

  const auto solve_with = [&](const auto& preconditioner) {
    const linalg::cg_tag tag(1e-8, 10'000);
    const viennacl::vector<double> x = linalg::solve(csr, right_side, tag, preconditioner);
    require(tag.iters() < tag.max_iterations(), "ViennaCL has not converged");
  };
  return time_of([&] {
    if (kind == cr::preconditioner::jacobi) {
      solve_with(linalg::jacobi_precond<matrix>(csr, linalg::jacobi_tag()));
    } else if (kind == cr::preconditioner::paric) {
      solve_with(linalg::chow_patel_icc_precond<matrix>(csr, linalg::chow_patel_tag()));
    } else {
      linalg::amg_tag tag;
      tag.set_coarsening_method(linalg::AMG_COARSENING_METHOD_MIS2_AGGREGATION);
      tag.set_interpolation_method(linalg::AMG_INTERPOLATION_METHOD_SMOOTHED_AGGREGATION);
      linalg::amg_precond<matrix> cycle(csr, tag);
      cycle.setup();
      solve_with(cycle);
    }
  });
}

}  // namespace bench

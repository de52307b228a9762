#include "harness/viennacl.hpp"

#include <viennacl/linalg/lu.hpp>
#include <viennacl/matrix.hpp>

#include "linalg/peers.hpp"

namespace bench {

double viennacl_lu_seconds(std::vector<double> a, std::int64_t n) {
  start_viennacl();
  viennacl::matrix<double> given(n, n);
  require(given.internal_size() == a.size(), "ViennaCL pads this size");
  viennacl::fast_copy(a.data(), a.data() + a.size(), given);
  viennacl::matrix<double> factors(n, n);
  return time_of([&] {
    factors = given;
    viennacl::linalg::lu_factorize(factors);
  });
}

}  // namespace bench

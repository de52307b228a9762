#include "array/viennacl.hpp"

#include "harness/viennacl.hpp"

#include <viennacl/linalg/norm_2.hpp>
#include <viennacl/vector.hpp>

namespace bench {
namespace {

viennacl::vector<float> uploaded(const std::vector<float>& values) {
  start_viennacl();
  viennacl::vector<float> result(values.size());
  viennacl::fast_copy(values, result);
  return result;
}

}  // namespace

double viennacl_silu_seconds(const std::vector<float>& values) {
  const viennacl::vector<float> x = uploaded(values);
  const viennacl::vector<float> ones = viennacl::scalar_vector<float>(x.size(), 1);
  viennacl::vector<float> y(x.size());
  return time_of([&] {
    y = viennacl::linalg::element_div(x, ones + viennacl::linalg::element_exp(-1.0F * x));
  });
}

double viennacl_distance_seconds(const std::vector<float>& a, const std::vector<float>& b) {
  const viennacl::vector<float> x = uploaded(a);
  const viennacl::vector<float> y = uploaded(b);
  viennacl::scalar<float> distance = 0;
  return time_of([&] { distance = viennacl::linalg::norm_2(x - y); });
}

}  // namespace bench

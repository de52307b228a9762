#pragma once

#include <vector>

namespace bench {

double viennacl_silu_seconds(const std::vector<float>& values);
double viennacl_distance_seconds(const std::vector<float>& a, const std::vector<float>& b);

}  // namespace bench

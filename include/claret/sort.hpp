#pragma once

#include <cstdint>
#include <vector>

#include "claret/array.hpp"

// NaN is greater than every number. Complex numbers go by their real, then their imaginary parts.
namespace claret {

expr sort(expr a, std::int64_t axis = -1);

/// The i64 indices that sort `a`. Equal elements keep their order.
expr argsort(expr a, std::int64_t axis = -1);

struct top_k_result {
  array values;
  array indices;
};

/// The `k` largest elements, largest first, or the smallest. Among equals, the earlier come first.
top_k_result top_k(const expr& a, std::int64_t k, std::int64_t axis = -1, bool largest = true);

/// Where `a` is not 0, as i64 indices for each axis or into the flattened array. These wait.
std::vector<array> nonzero(const expr& a);
array flatnonzero(const expr& a);

}  // namespace claret

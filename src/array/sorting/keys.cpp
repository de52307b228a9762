#include "array/sorting/keys.hpp"

#include "array/apply.hpp"
#include "claret/elementwise.hpp"
#include "graph/number.hpp"

namespace claret::detail {
namespace {

// What is added to an integer to make it its key.
std::uint64_t bias(dtype type) {
  return kind_of(type) == dtype_kind::signed_integer ? std::uint64_t{1} << (key_bits(type) - 1) : 0;
}

}  // namespace

int key_bits(dtype type) { return 8 * static_cast<int>(itemsize(arithmetic_type(type))); }

expr keys_of(const expr& a) {
  const dtype type = a.dtype();
  if (!is_inexact(type))
    return astype(a, key_bits(type) <= 32 ? dtype::u32 : dtype::u64) + bias(type);
  expr wide = astype(a, arithmetic_type(type));
  return apply("sort_key", wide);
}

expr values_of(expr keys, dtype type) {
  return astype(is_inexact(type) ? apply("from_sort_key", keys) : keys - bias(type), type);
}

expr ranking_keys(const expr& a, bool descending) {
  const expr keys = keys_of(is_inexact(a.dtype()) ? a + 0 : a);
  return descending ? keys ^ (UINT64_MAX >> (64 - key_bits(a.dtype()))) : keys;
}

}  // namespace claret::detail

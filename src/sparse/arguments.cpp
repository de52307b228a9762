#include "sparse/arguments.hpp"

#include <algorithm>

#include "claret/elementwise.hpp"
#include "claret/shape.hpp"
#include "graph/elementwise.hpp"
#include "graph/number.hpp"
#include "runtime/fail.hpp"

namespace claret::detail {
namespace {

array whole_buffer(const expr& values) {
  return values.node()->is_plain_buffer() ? values : copy(values);
}

}  // namespace

void require_matrix_shape(std::string_view who, const dims& shape) {
  if (shape.size() != 2 || std::ranges::min(shape) < 0 ||
      std::ranges::max(shape) > max_sparse_size) {
    fail("{}: a sparse matrix has two extents from 0 to {}, not the shape {}", who, max_sparse_size,
         to_string(shape));
  }
}

void require_same_device(std::string_view who, const device& one, const device& other) {
  if (one == other) return;
  fail("{}: the operands are on two devices, \"{}\" and \"{}\"; move one with to()", who,
       one.name(), other.name());
}

void require_room(std::int64_t entries) {
  if (entries > max_sparse_size) fail("the result needs more than {} entries", max_sparse_size);
}

dtype common_type(std::string_view who, const sparse_matrix& a, const sparse_matrix& b, bool fit) {
  if (!fit)
    fail("{}: the shapes {} and {} do not fit", who, to_string(a.shape()), to_string(b.shape()));
  require_same_device(who, a.device(), b.device());
  return promote_types(a.dtype(), b.dtype());
}

void require_list(std::string_view who, std::string_view what, const expr& list,
                  std::int64_t length, const device& home) {
  if (list.shape() != dims{length})
    fail("{}: the {} have the shape {}, not ({},)", who, what, to_string(list.shape()), length);
  require_same_device(who, home, list.device());
}

array as_indices(std::string_view who, const expr& integers) {
  if (!is_integer(integers.dtype()))
    fail("{}: indices must be integers, not {}", who, name_of(integers.dtype()));
  if (integers.node()->traced)
    fail("{}: inside compile or iterate, only a matrix's values can change; use with_values", who);
  const expr narrow = astype(integers, dtype::i32);
  if (itemsize(integers.dtype()) < 8) return whole_buffer(narrow);
  return where(astype(narrow, integers.dtype()) == integers, narrow, -1);
}

array as_values(std::string_view who, const expr& numbers) {
  if (numbers.ndim() != 1 || numbers.size() > max_sparse_size) {
    fail("{}: the values must be one list of at most {}, but have the shape {}", who,
         max_sparse_size, to_string(numbers.shape()));
  }
  return whole_buffer(astype(numbers, is_inexact(numbers.dtype())
                                          ? arithmetic_type(numbers.dtype())
                                          : default_float(numbers.device().state())));
}

}  // namespace claret::detail

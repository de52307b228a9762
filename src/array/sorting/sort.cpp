#include "claret/sort.hpp"

#include "array/apply.hpp"
#include "array/sorting/key_sort.hpp"

#include "claret/elementwise.hpp"
#include "claret/eval.hpp"
#include "claret/shape.hpp"
#include "graph/number.hpp"
#include "runtime/fail.hpp"

// Every type is sorted as unsigned keys in the same order, so few kernels serve them all.
namespace claret {
namespace {

int key_bits(dtype type) { return 8 * static_cast<int>(itemsize(detail::arithmetic_type(type))); }
dtype key_type(dtype type) { return key_bits(type) <= 32 ? dtype::u32 : dtype::u64; }

// What is added to an integer to make it its key.
std::uint64_t bias(dtype type) {
  return kind_of(type) == dtype_kind::signed_integer ? std::uint64_t{1} << (key_bits(type) - 1) : 0;
}

expr keys_of(const expr& a) {
  if (!is_inexact(a.dtype())) return astype(a, key_type(a.dtype())) + bias(a.dtype());
  expr wide = astype(a, detail::arithmetic_type(a.dtype()));
  return detail::apply("sort_key", wide);
}

expr values_of(expr keys, dtype type) {
  return astype(is_inexact(type) ? detail::apply("from_sort_key", keys) : keys - bias(type), type);
}

// The places of the first `keep` elements along the last axis.
expr real_order(const expr& a, std::int64_t keep, bool descending) {
  const int bits = key_bits(a.dtype());
  // Adding 0 makes the two zeros equal.
  expr keys = keys_of(is_inexact(a.dtype()) ? a + 0 : a);
  if (descending) keys = keys ^ (UINT64_MAX >> (64 - bits));
  return expr(detail::make_key_sort(std::move(keys).node(), {bits, keep, true}).order);
}

expr order_of(const expr& a, std::int64_t keep, bool descending) {
  if (!is_complex(a.dtype())) return real_order(a, keep, descending);
  // The last sort decides first, and keeps the order of the earlier ones among equals.
  expr order = real_order(imag(a), a.shape().back(), descending);
  const auto refine = [&](const expr& part, std::int64_t kept) {
    order =
        take_along_axis(order, real_order(take_along_axis(part, order, -1), kept, descending), -1);
  };
  refine(real(a), a.shape().back());
  refine(isnan(a), keep);
  return order;
}

expr with_axis_last(std::string_view operation, expr a, std::int64_t axis) {
  const int along = detail::checked_axis(operation, axis, a.shape());
  return moveaxis(std::move(a), along, -1);
}

}  // namespace

expr sort(expr a, std::int64_t axis) {
  const expr lines = with_axis_last("sort", std::move(a), axis);
  const dtype type = lines.dtype();
  const std::int64_t length = lines.shape().back();
  if (is_complex(type))
    return moveaxis(take_along_axis(lines, order_of(lines, length, false), -1), -1, axis);
  const expr keys(
      detail::make_key_sort(keys_of(lines).node(), {key_bits(type), length, false}).keys);
  return values_of(moveaxis(keys, -1, axis), type);
}

expr argsort(expr a, std::int64_t axis) {
  const expr lines = with_axis_last("argsort", std::move(a), axis);
  return astype(moveaxis(order_of(lines, lines.shape().back(), false), -1, axis), dtype::i64);
}

top_k_result top_k(const expr& a, std::int64_t k, std::int64_t axis, bool largest) {
  const expr lines = with_axis_last("top_k", a, axis);
  if (k < 0 || k > lines.shape().back()) {
    detail::fail("top_k: axis {} of the shape {} does not have {} elements", axis,
                 to_string(a.shape()), k);
  }
  const expr order = moveaxis(order_of(lines, k, largest), -1, axis);
  auto [values, indices] = eval(take_along_axis(a, order, axis), astype(order, dtype::i64));
  return {std::move(values), std::move(indices)};
}

}  // namespace claret

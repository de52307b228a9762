#include "claret/sort.hpp"

#include "array/sorting/key_sort.hpp"
#include "array/sorting/keys.hpp"
#include "claret/elementwise.hpp"
#include "claret/eval.hpp"
#include "claret/shape.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace {

// The places of the first `keep` elements along the last axis.
expr real_order(const expr& a, std::int64_t keep, bool descending) {
  const detail::sort_request request{
      .bits = detail::key_bits(a.dtype()), .keep = keep, .with_order = true, .with_keys = false};
  return expr(detail::make_key_sort(detail::ranking_keys(a, descending).node(), request).order);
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
  if (a.shape().product(along + 1) == 1) return moveaxis(std::move(a), along, -1);
  // A copy reads such lines in tiles, which a sort would not.
  return expr(detail::make_barrier(moveaxis(std::move(a), along, -1).node()));
}

}  // namespace

expr sort(expr a, std::int64_t axis) {
  const expr lines = with_axis_last("sort", std::move(a), axis);
  const dtype type = lines.dtype();
  const std::int64_t length = lines.shape().back();
  if (is_complex(type))
    return moveaxis(take_along_axis(lines, order_of(lines, length, false), -1), -1, axis);
  const expr keys(
      detail::make_key_sort(detail::keys_of(lines).node(), {detail::key_bits(type), length, false})
          .keys);
  return detail::values_of(moveaxis(keys, -1, axis), type);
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

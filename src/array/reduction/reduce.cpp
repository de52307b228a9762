#include "claret/reduce.hpp"

#include "array/indices.hpp"
#include "array/reduction/reduced_axes.hpp"
#include "array/sorting/keys.hpp"
#include "claret/elementwise.hpp"
#include "claret/shape.hpp"
#include "graph/layout.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace {

using detail::reduced_axes;
using detail::widened;

dtype sum_type(dtype type) {
  if (is_inexact(type)) return type;
  return kind_of(type) == dtype_kind::unsigned_integer ? dtype::u64 : dtype::i64;
}

expr reduce_as(std::string_view name, std::string_view op, dtype type, expr a, const axis_set& axes,
               bool keepdims) {
  const reduced_axes over(name, a.shape(), axes);
  return over.finish(over.reduce(op, widened(std::move(a), type)), type, keepdims);
}

// The least place that holds the extreme. If that is NaN, nothing equals it and the NaNs count.
expr place_by_search(const reduced_axes& over, const expr& x, const expr& places, bool largest) {
  expr found = x == over.reduce(largest ? "maximum" : "minimum", x);
  if (is_inexact(x.dtype())) found = found | (x != x);
  return over.reduce("minimum", where(found, places, over.count()));
}

// The same in one pass, where a key and a place fit into one number.
expr place_by_key(const reduced_axes& over, const expr& x, const expr& places, bool largest) {
  const bool negates = !largest && is_inexact(x.dtype());  // NaN is the first only from the top.
  const expr keys = detail::ranking_keys(negates ? -x : x, largest || negates);
  const expr pairs =
      astype(keys, dtype::u64) << 32 | astype(astype(places, dtype::u32), dtype::u64);
  return astype(over.reduce("minimum", pairs), dtype::u32);
}

expr place_of(std::string_view name, bool largest, expr a, const axis_set& axes, bool keepdims) {
  const reduced_axes over(name, a.shape(), axes);
  const dtype type = a.dtype();
  const expr x = widened(std::move(a), type);
  const expr places = reshape(detail::indices_below(over.count(), x.device()), over.own_shape());
  // A second pass is cheap over bytes, and over short rows, which stay in registers.
  const bool has_short_rows =
      over.count() <= 1024 && (x.ndim() == 0 || over.contains(x.ndim() - 1));
  const bool by_key = x.device().info().gpu_skeletons && !has_short_rows && itemsize(type) > 1 &&
                      itemsize(type) <= 4 && places.dtype() == dtype::i32;
  return over.finish((by_key ? place_by_key : place_by_search)(over, x, places, largest),
                     dtype::i64, keepdims);
}

expr running(std::string_view name, std::string_view op, expr a, std::optional<std::int64_t> axis) {
  const dims shape = axis ? a.shape() : dims{a.size()};
  const int along = detail::checked_axis(name, axis.value_or(0), shape);
  const dtype type = sum_type(a.dtype());
  if (a.size() == 0 || shape[along] == 1) return astype(reshape(std::move(a), shape), type);
  return astype(
      detail::scanned(op, widened(std::move(a), type), axis ? std::optional(along) : std::nullopt),
      type);
}

}  // namespace

expr sum(expr a, const axis_set& axes, bool keepdims) {
  const dtype type = sum_type(a.dtype());
  return reduce_as("sum", "add", type, std::move(a), axes, keepdims);
}

expr prod(expr a, const axis_set& axes, bool keepdims) {
  const dtype type = sum_type(a.dtype());
  return reduce_as("prod", "multiply", type, std::move(a), axes, keepdims);
}

expr min(expr a, const axis_set& axes, bool keepdims) {
  const dtype type = a.dtype();
  return reduce_as("min", "minimum", type, std::move(a), axes, keepdims);
}

expr max(expr a, const axis_set& axes, bool keepdims) {
  const dtype type = a.dtype();
  return reduce_as("max", "maximum", type, std::move(a), axes, keepdims);
}

expr argmin(expr a, const axis_set& axes, bool keepdims) {
  return place_of("argmin", false, std::move(a), axes, keepdims);
}
expr argmax(expr a, const axis_set& axes, bool keepdims) {
  return place_of("argmax", true, std::move(a), axes, keepdims);
}

expr any(expr a, const axis_set& axes, bool keepdims) {
  return reduce_as("any", "bitwise_or", dtype::boolean, std::move(a), axes, keepdims);
}
expr all(expr a, const axis_set& axes, bool keepdims) {
  return reduce_as("all", "bitwise_and", dtype::boolean, std::move(a), axes, keepdims);
}

expr vdot(expr a, expr b) {
  if (a.size() != b.size()) {
    detail::fail("vdot: the shapes {} and {} differ in size", to_string(a.shape()),
                 to_string(b.shape()));
  }
  const dims shape = a.shape();
  expr products = conj(std::move(a)) * reshape(std::move(b), shape);
  const dtype type = products.dtype();
  return reduce_as("vdot", "add", type, std::move(products), {}, false);
}

expr cumsum(expr a, std::optional<std::int64_t> axis) {
  return running("cumsum", "add", std::move(a), axis);
}
expr cumprod(expr a, std::optional<std::int64_t> axis) {
  return running("cumprod", "multiply", std::move(a), axis);
}

}  // namespace claret

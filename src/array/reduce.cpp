#include "claret/reduce.hpp"

#include <cmath>

#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/shape.hpp"
#include "graph/elementwise.hpp"
#include "graph/number.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace {

dtype sum_type(dtype type) {
  if (is_inexact(type)) return type;
  return kind_of(type) == dtype_kind::unsigned_integer ? dtype::u64 : dtype::i64;
}

expr sum_as(expr a, dtype type) {
  if (a.size() == 0) return zeros({}, type, a.device());
  if (a.size() == 1) return reshape(astype(std::move(a), type), {});
  expr terms = astype(std::move(a), detail::arithmetic_type(type));
  return astype(expr(make_total(detail::operation_named("add"), std::move(terms).node())), type);
}

}  // namespace

expr sum(expr a) {
  const dtype type = sum_type(a.dtype());
  return sum_as(std::move(a), type);
}

expr vdot(expr a, expr b) {
  if (a.size() != b.size()) {
    detail::fail("vdot: the shapes {} and {} differ in size", to_string(a.shape()),
                 to_string(b.shape()));
  }
  const dims shape = a.shape();
  expr products = conj(std::move(a)) * reshape(std::move(b), shape);
  const dtype type = products.dtype();
  return sum_as(std::move(products), type);
}

// Large, middling and small magnitudes are summed apart, each at a scale where its squares are
// safe (Blue, 1978). One pass, where scaling by the maximum takes two.
expr norm(expr a) {
  const dtype type =
      is_inexact(a.dtype()) ? real_type(a.dtype()) : detail::default_float(a.node()->device);
  const dtype working = detail::arithmetic_type(type);
  const bool single = working == dtype::f32;
  const double large = single ? 0x1p40 : 0x1p400;
  const double small = single ? 0x1p-50 : 0x1p-400;
  const double shrink = single ? 0x1p-88 : 0x1p-600;
  const double grow = single ? 0x1p86 : 0x1p600;

  const bool paired = is_complex(a.dtype());
  const expr x = astype(real(a), working);
  const expr y = imag(std::move(a));
  const expr magnitude = paired ? maximum(abs(x), abs(y)) : abs(x);
  const expr zero = zeros({}, working, x.device());
  const auto squares = [&](const expr& chosen, std::optional<double> scale) {
    const auto square = [&](const expr& part) {
      const expr kept = where(chosen, part, zero);
      const expr scaled = scale ? kept * *scale : kept;
      return scaled * scaled;
    };
    return sum(paired ? square(x) + square(y) : square(x));
  };
  const expr is_large = magnitude > large;
  const expr is_small = magnitude < small;
  const expr middle = sqrt(squares(~(is_large | is_small), {}));
  const expr outer =
      hypot(sqrt(squares(is_large, shrink)) / shrink, sqrt(squares(is_small, grow)) / grow);
  // hypot would let an infinity hide a NaN.
  return astype(where(middle == middle, hypot(middle, outer), middle), type);
}

}  // namespace claret

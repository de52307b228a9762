#include "claret/structured.hpp"

#include <string_view>

#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/reduce.hpp"
#include "claret/shape.hpp"
#include "fft/filter.hpp"
#include "fft/numbers.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace {

using detail::fourier::convolution_type;
using detail::fourier::filter;
using detail::fourier::window;

std::int64_t length_of(std::string_view name, const expr& vector) {
  if (vector.ndim() != 1 || vector.size() == 0) {
    detail::fail("{}: the shape {} is not that of a vector with elements", name,
                 to_string(vector.shape()));
  }
  return vector.size();
}

// The spectrum is computed once for vectors of the taps' own type, and with each use for wider
// ones.
linear_operator::function convolution_with(const array& taps, const window& wanted) {
  filter ready(taps, {wanted}, convolution_type(taps, taps));
  ready.prepare();
  return [=](const expr& x) {
    const dtype type = convolution_type(taps, x);
    return type == ready.type() ? ready(x) : filter(taps, {wanted}, type)(x);
  };
}

// Element (i, j) is `diagonals[i - j + columns - 1]`.
linear_operator from_diagonals(const array& diagonals, std::int64_t columns) {
  const std::int64_t rows = diagonals.size() - columns + 1;
  const auto product = [](const expr& taps, std::int64_t length, std::int64_t count) {
    return convolution_with(taps, window::of_full(length, taps.size(), length - 1, count));
  };
  return {{rows, columns},
          product(diagonals, columns, rows),
          product(conj(flip(diagonals)), rows, columns)};
}

}  // namespace

linear_operator circulant(const expr& column) {
  const std::int64_t n = length_of("circulant", column);
  const expr row = roll(flip(column), 1, 0);
  if (detail::fourier::rough_part(n) > 1) return toeplitz(column, row);  // Padding is quicker.
  return {{n, n}, convolution_with(column, {n, 0, n}), convolution_with(conj(row), {n, 0, n})};
}

linear_operator toeplitz(const expr& column) { return toeplitz(column, conj(column)); }

linear_operator toeplitz(const expr& column, const expr& row) {
  length_of("toeplitz", column);
  const std::int64_t columns = length_of("toeplitz", row);
  return from_diagonals(concatenate({flip(row(slice{1})), column}), columns);
}

linear_operator hankel(const expr& column, const expr& last_row) {
  length_of("hankel", column);
  const std::int64_t columns = length_of("hankel", last_row);
  const linear_operator mirrored =
      from_diagonals(concatenate({column, last_row(slice{1})}), columns);
  return {mirrored.shape(), [mirrored](const expr& x) { return mirrored(flip(x)); },
          [adjoint = mirrored.adjoint()](const expr& y) { return flip(adjoint(y)); }};
}

linear_operator vandermonde(const expr& points, std::int64_t columns) {
  const std::int64_t rows = length_of("vandermonde", points);
  if (columns < 0) detail::fail("vandermonde: there cannot be {} columns", columns);
  const array bases = reshape(astype(points, convolution_type(points, points)), {rows, 1});
  const expr powers = power(bases, arange(columns, real_type(bases.dtype()), bases.device()));
  return {{rows, columns},
          [powers](const expr& x) { return sum(powers * x, 1); },
          [powers](const expr& y) { return sum(conj(powers) * expand_dims(y, {1}), 0); }};
}

}  // namespace claret

#include "claret/creation.hpp"

#include <algorithm>
#include <cmath>

#include "array/indices.hpp"
#include "claret/elementwise.hpp"
#include "claret/shape.hpp"
#include "graph/elementwise.hpp"
#include "runtime/fail.hpp"

namespace claret {

using detail::fail;

namespace {

std::int64_t steps_between(std::int64_t start, std::int64_t stop, std::int64_t step) {
  if (step > 0 ? stop <= start : stop >= start) return 0;
  // Unsigned, since the distance can be twice the largest signed number.
  const auto distance = [](std::uint64_t from, std::uint64_t to) { return to - from; };
  const std::uint64_t last = step > 0 ? (distance(start, stop) - 1) / distance(0, step)
                                      : (distance(stop, start) - 1) / distance(step, 0);
  return static_cast<std::int64_t>(std::min<std::uint64_t>(last, 2 * detail::max_elements)) + 1;
}

std::int64_t steps_between(double start, double stop, double step) {
  const double count = std::ceil((stop - start) / step);
  if (std::isnan(count) || count > static_cast<double>(detail::max_elements)) {
    fail("arange: the steps of {} from {} to {} cannot be counted", step, start, stop);
  }
  return static_cast<std::int64_t>(std::max(count, 0.0));
}

// For each element of a matrix: its column less its row.
expr diagonal_numbers(std::int64_t rows, std::int64_t columns, const device& target) {
  return detail::indices_below(columns, target) -
         expand_dims(detail::indices_below(rows, target), 1);
}

expr diagonal_numbers(std::string_view operation, const expr& a) {
  if (a.ndim() == 0) fail("{}: the shape () has no rows", operation);
  return diagonal_numbers(a.shape()[std::max(a.ndim() - 2, 0)], a.shape().back(), a.device());
}

expr kept_where(expr condition, const expr& a) {
  return where(std::move(condition), a, zeros({}, a.dtype(), a.device()));
}

}  // namespace

expr full(const dims& shape, const scalar& value, std::optional<dtype> type, const device& target) {
  const bool narrows = real_type(value.type) == dtype::f64 && !target.info().f64;
  const dtype single = is_complex(value.type) ? dtype::c64 : dtype::f32;
  const dtype chosen = type.value_or(narrows ? single : value.type);
  scalar held = value.converted(chosen);
  held.type = chosen;
  return expr(make_broadcast(detail::make_scalar(held, target.state()), shape));
}

expr zeros(const dims& shape, std::optional<dtype> type, const device& target) {
  return full(shape, 0.0, type, target);
}

expr ones(const dims& shape, std::optional<dtype> type, const device& target) {
  return full(shape, 1.0, type, target);
}

expr zeros_like(const expr& a) { return zeros(a.shape(), a.dtype(), a.device()); }
expr ones_like(const expr& a) { return ones(a.shape(), a.dtype(), a.device()); }
expr full_like(const expr& a, const scalar& value) {
  return full(a.shape(), value, a.dtype(), a.device());
}

expr arange(const scalar& stop, std::optional<dtype> type, const device& target) {
  return arange(0, stop, 1, type, target);
}

expr arange(const scalar& start, const scalar& stop, const scalar& step, std::optional<dtype> type,
            const device& target) {
  if (step.number == 0.0) fail("arange: the step is 0");
  const bool whole = !is_inexact(start.type) && !is_inexact(stop.type) && !is_inexact(step.type);
  const std::int64_t count =
      whole ? steps_between(start.as<std::int64_t>(), stop.as<std::int64_t>(),
                            step.as<std::int64_t>())
            : steps_between(start.as<double>(), stop.as<double>(), step.as<double>());
  const dtype working = whole ? dtype::i64 : detail::default_float(target.state());
  const dtype chosen = type.value_or(working);
  expr values = detail::indices_below(count, target);
  if (step.number != 1.0) values = astype(std::move(values), working) * step;
  if (start.number != 0.0) values = astype(std::move(values), working) + start;
  return astype(std::move(values), chosen);
}

expr linspace(double start, double stop, std::int64_t count, std::optional<dtype> type,
              const device& target) {
  return linspace(start, stop, count, true, type, target);
}

expr linspace(double start, double stop, std::int64_t count, bool endpoint,
              std::optional<dtype> type, const device& target) {
  if (count < 0) fail("linspace: the count {} is negative", count);
  const dtype working = detail::default_float(target.state());
  const std::int64_t steps = std::max<std::int64_t>(endpoint ? count - 1 : count, 1);
  const expr index = detail::indices_below(count, target);
  const expr spaced =
      (astype(index, working) * ((stop - start) / static_cast<double>(steps))) + start;
  const expr values = where(index == steps, stop, spaced);
  const dtype chosen = type.value_or(working);
  return astype(is_integer(chosen) ? floor(values) : values, chosen);
}

expr eye(std::int64_t size, std::optional<dtype> type, const device& target) {
  return eye(size, size, 0, type, target);
}

expr eye(std::int64_t rows, std::int64_t columns, std::int64_t offset, std::optional<dtype> type,
         const device& target) {
  return astype(diagonal_numbers(rows, columns, target) == offset,
                type.value_or(detail::default_float(target.state())));
}

expr diag(expr a, std::int64_t offset) {
  if (a.ndim() == 2) return diagonal(std::move(a), offset);
  if (a.ndim() != 1) fail("diag: the shape {} is no vector or matrix", to_string(a.shape()));
  const expr columns =
      pad(std::move(a), {{std::max<std::int64_t>(offset, 0),
                          -std::clamp(offset, -detail::max_elements, std::int64_t{0})}});
  return kept_where(diagonal_numbers(columns.size(), columns.size(), columns.device()) == offset,
                    columns);
}

expr tril(expr a, std::int64_t offset) {
  return kept_where(diagonal_numbers("tril", a) <= offset, a);
}
expr triu(expr a, std::int64_t offset) {
  return kept_where(diagonal_numbers("triu", a) >= offset, a);
}

}  // namespace claret

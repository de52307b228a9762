#include <algorithm>

#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/shape.hpp"
#include "graph/elementwise.hpp"
#include "runtime/fail.hpp"

// Arrays put together from parts and from repetitions.
namespace claret {

using detail::checked_axis;
using detail::fail;
using detail::node_ptr;

namespace {

expr along(const expr& a, int axis, const slice& range) {
  std::vector<subscript> subscripts(axis, slice{});
  subscripts.emplace_back(range);
  return a.at(subscripts);
}

dims with_extent(dims shape, int axis, std::int64_t extent) {
  shape[axis] = extent;
  return shape;
}

// Repeats along a new axis at `place`, and merges that with its neighbour into `axis`.
expr repeated(expr a, int axis, int place, std::int64_t times) {
  if (times < 0) fail("an array cannot be repeated {} times", times);
  if (times == 1) return a;
  dims spread = a.shape();
  spread.insert(place, times);
  detail::checked_size(spread);
  const dims merged = with_extent(a.shape(), axis, a.shape()[axis] * times);
  return reshape(broadcast_to(expand_dims(std::move(a), place), spread), merged);
}

// The `width` elements that follow the end of an axis.
expr continuation(const expr& a, int axis, std::int64_t width, pad_mode mode) {
  const std::int64_t extent = a.shape()[axis];
  if (width == 0) return along(a, axis, {0, 0});
  if (extent == 0) fail("pad: axis {} of the shape {} is empty", axis, to_string(a.shape()));
  if (mode == pad_mode::edge || extent == 1) {
    return broadcast_to(along(a, axis, {-1}), with_extent(a.shape(), axis, width));
  }
  const std::int64_t skipped = mode == pad_mode::reflect ? 1 : 0;
  expr cycle = mode == pad_mode::wrap ? a : along(flip(a, axis), axis, {skipped});
  if (width > cycle.shape()[axis] && mode != pad_mode::wrap) {
    cycle = concatenate({cycle, along(a, axis, {skipped})}, axis);
  }
  const std::int64_t cycles = detail::ceil_div(width, cycle.shape()[axis]);
  return along(repeated(std::move(cycle), axis, axis, cycles), axis, {0, width});
}

// `margin(a, axis, width)` gives what follows an axis. What precedes it is the mirror image.
template <class Margin>
expr padded(expr a, const pad_widths& widths, const Margin& margin) {
  if (widths.size() != 1 && std::ssize(widths) != a.ndim()) {
    fail("pad: {} pairs of widths do not suit the shape {}", widths.size(), to_string(a.shape()));
  }
  for (int axis = 0; axis < a.ndim(); ++axis) {
    const auto [before, after] = widths[widths.size() == 1 ? 0 : axis];
    if (before < 0 || after < 0) fail("pad: the width {} is negative", std::min(before, after));
    detail::checked_size({std::max(before, after)});
    a = concatenate({flip(margin(flip(a, axis), axis, before), axis), a, margin(a, axis, after)},
                    axis);
  }
  return a;
}

}  // namespace

expr concatenate(std::vector<expr> parts, std::int64_t axis) {
  if (parts.empty()) fail("concatenate: there is nothing to join");
  const dims first = parts.front().shape();
  const int along = detail::checked_axis("concatenate", axis, first);
  std::vector<node_ptr> inputs;
  for (expr& part : parts) {
    dims others = part.shape();
    if (others.size() == first.size()) others[along] = first[along];
    if (others != first) {
      fail("concatenate: the shapes {} and {} do not join along axis {}", to_string(first),
           to_string(part.shape()), axis);
    }
    inputs.push_back(std::move(part).node());
  }
  const dtype type = common_type(inputs);
  for (node_ptr& input : inputs) input = make_cast(std::move(input), type);
  return expr(make_concat(std::move(inputs), along));
}

expr stack(std::vector<expr> parts, std::int64_t axis) {
  if (parts.empty()) fail("stack: there is nothing to join");
  const dims first = parts.front().shape();
  for (expr& part : parts) {
    if (part.shape() != first) {
      fail("stack: the shapes {} and {} differ", to_string(first), to_string(part.shape()));
    }
    part = expand_dims(std::move(part), axis);
  }
  return concatenate(std::move(parts), axis);
}

std::vector<expr> split(const expr& a, std::int64_t sections, std::int64_t axis) {
  const int cut = checked_axis("split", axis, a.shape());
  if (sections <= 0 || a.shape()[cut] % sections != 0) {
    fail("split: axis {} of the shape {} has no {} equal parts", axis, to_string(a.shape()),
         sections);
  }
  const std::int64_t length = a.shape()[cut] / sections;
  std::vector<expr> parts;
  parts.reserve(sections);
  for (std::int64_t part = 0; part < sections; ++part) {
    parts.push_back(along(a, cut, {part * length, (part + 1) * length}));
  }
  return parts;
}

expr tile(expr a, const dims& repeats) {
  while (a.ndim() < repeats.size()) a = expand_dims(std::move(a), 0);
  for (int axis = a.ndim() - repeats.size(); const std::int64_t times : repeats) {
    a = repeated(std::move(a), axis, axis, times);
    ++axis;
  }
  return a;
}

expr repeat(expr a, std::int64_t repeats, std::int64_t axis) {
  const int chosen = checked_axis("repeat", axis, a.shape());
  return repeated(std::move(a), chosen, chosen + 1, repeats);
}

expr roll(expr a, std::int64_t shift, std::int64_t axis) {
  const int chosen = checked_axis("roll", axis, a.shape());
  if (a.size() == 0) return a;
  const std::int64_t cut = -(shift % a.shape()[chosen]);
  return concatenate({along(a, chosen, {cut}), along(a, chosen, {0, cut})}, chosen);
}

expr pad(expr a, const pad_widths& widths, const expr& value) {
  if (value.size() != 1) fail("pad: the value has the shape {}", to_string(value.shape()));
  expr filler = reshape(astype(value, a.dtype()), {});
  // Without elements, `a` drops out of the result, which must still be on its device.
  if (a.size() == 0) filler = where(full({}, true, {}, a.device()), filler, filler);
  return padded(std::move(a), widths, [&](const expr& inner, int axis, std::int64_t width) {
    return broadcast_to(filler, with_extent(inner.shape(), axis, width));
  });
}

expr pad(expr a, const pad_widths& widths, pad_mode mode) {
  return padded(std::move(a), widths, [&](const expr& inner, int axis, std::int64_t width) {
    return continuation(inner, axis, width, mode);
  });
}

}  // namespace claret

#include "graph/layout.hpp"

#include <algorithm>

#include "runtime/fail.hpp"

namespace claret::detail {

layout layout::row_major(const dims& shape) {
  layout result{shape, shape};
  std::int64_t stride = 1;
  for (int axis = shape.size() - 1; axis >= 0; --axis) {
    result.strides[axis] = stride;
    stride *= std::max<std::int64_t>(shape[axis], 1);
  }
  return result;
}

bool layout::contiguous() const {
  std::int64_t expected = 1;
  for (int axis = shape.size() - 1; axis >= 0; --axis) {
    if (shape[axis] != 1 && strides[axis] != expected) return shape.product() == 0;
    expected *= shape[axis];
  }
  return true;
}

layout layout::collapsed() const {
  layout result{{}, {}, offset};
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) continue;
    const int last = result.shape.size() - 1;
    if (last >= 0 && result.strides[last] == strides[axis] * shape[axis]) {
      result.shape[last] *= shape[axis];
      result.strides[last] = strides[axis];
    } else {
      result.shape.push_back(shape[axis]);
      result.strides.push_back(strides[axis]);
    }
  }
  return result;
}

std::optional<layout> layout::reshaped(const dims& new_shape) const {
  layout result = row_major(new_shape);
  result.offset = offset;
  if (contiguous()) return result;

  // Each new axis must be cut out of a single run of evenly spaced elements.
  layout runs = collapsed();
  int run = runs.shape.size() - 1;
  for (int axis = new_shape.size() - 1; axis >= 0; --axis) {
    if (new_shape[axis] == 1) continue;
    if (runs.shape[run] % new_shape[axis] != 0) return std::nullopt;
    result.strides[axis] = runs.strides[run];
    runs.strides[run] *= new_shape[axis];
    runs.shape[run] /= new_shape[axis];
    if (runs.shape[run] == 1) --run;
  }
  return result;
}

layout layout::broadcast_to(const dims& new_shape) const {
  layout result{new_shape, new_shape, offset};
  const int added = new_shape.size() - shape.size();
  for (int axis = 0; axis < new_shape.size(); ++axis) {
    const bool repeats = axis < added || shape[axis - added] != new_shape[axis];
    result.strides[axis] = repeats ? 0 : strides[axis - added];
  }
  return result;
}

std::int64_t checked_size(const dims& shape) {
  double bound = 1;
  for (const std::int64_t extent : shape) {
    if (extent < 0) fail("the shape {} has a negative extent", to_string(shape));
    bound *= static_cast<double>(std::max<std::int64_t>(extent, 1));
  }
  if (bound > static_cast<double>(max_elements)) {
    fail("the shape {} has more than 2^56 elements", to_string(shape));
  }
  return shape.product();
}

dims broadcast_shapes(std::string_view operation, const dims& a, const dims& b) {
  dims result = a.size() >= b.size() ? a : b;
  const dims& shorter = a.size() >= b.size() ? b : a;
  const int added = result.size() - shorter.size();
  for (int axis = 0; axis < shorter.size(); ++axis) {
    std::int64_t& extent = result[added + axis];
    if (extent == 1) extent = shorter[axis];
    if (shorter[axis] != 1 && shorter[axis] != extent) {
      fail("{}: the shapes {} and {} do not broadcast", operation, to_string(a), to_string(b));
    }
  }
  return result;
}

int checked_axis(std::string_view operation, std::int64_t axis, const dims& shape) {
  if (axis < -shape.size() || axis >= shape.size()) {
    fail("{}: the shape {} has no axis {}", operation, to_string(shape), axis);
  }
  return static_cast<int>(axis < 0 ? axis + shape.size() : axis);
}

}  // namespace claret::detail

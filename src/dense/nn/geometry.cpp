#include "dense/nn/geometry.hpp"

#include <algorithm>

#include "graph/layout.hpp"
#include "runtime/fail.hpp"

namespace claret::detail {

window_geometry::window_geometry(std::string_view operation, const dims& tensor,
                                 const dims& extents, const window_options& options)
    : operation(operation), channels_last(options.channels_last), window(extents) {
  if (rank() == 0 || tensor.size() != rank() + 2) {
    fail("{}: a window of {} needs a batch, channels and as many axes of space, not the shape {}",
         operation, to_string(window), to_string(tensor));
  }
  batch = tensor[0];
  channels = tensor[channel_axis()];
  constexpr std::int64_t most = 1 << 24;
  const auto entry = [&]<class T>(std::string_view name, const auto& list, int axis, T fallback) {
    const auto count = std::ssize(list);
    if (count > 1 && count != rank())
      fail("{}: {} {} do not suit {} axes of space", operation, count, name, rank());
    return count == 0 ? fallback : T(list[count == 1 ? 0 : axis]);
  };
  const auto checked = [&](std::string_view name, std::int64_t number, std::int64_t least) {
    if (number < least || number > most)
      fail("{}: the {} {} is not between {} and {}", operation, name, number, least, most);
    return number;
  };
  for (int axis = 0; axis < rank(); ++axis) {
    checked("window's extent", window[axis], 1);
    input.push_back(tensor[space_axis(axis)]);
    strides.push_back(checked("stride", entry("strides", options.strides, axis, 1LL), 1));
    dilations.push_back(checked("dilation", entry("dilations", options.dilations, axis, 1LL), 1));
    const auto [front, back] = entry("paddings", options.padding, axis, pad_widths::value_type());
    before.push_back(checked("padding", front, -most));
    after.push_back(checked("padding", back, -most));
  }
}

void window_geometry::place_windows(bool ceil_mode) {
  for (int axis = 0; axis < rank(); ++axis) {
    if (before[axis] < 0 || after[axis] < 0) fail("{}: the padding is negative", operation);
    const std::int64_t stride = strides[axis];
    const std::int64_t room =
        before[axis] + input[axis] + after[axis] - span(axis) + (ceil_mode ? stride - 1 : 0);
    if (room < 0 || input[axis] == 0) {
      fail("{}: a window of {} does not fit into {} and its padding", operation, to_string(window),
           to_string(input));
    }
    const std::int64_t steps = room / stride;
    const bool starts_outside = ceil_mode && steps * stride >= before[axis] + input[axis];
    output.push_back(starts_outside ? steps : steps + 1);
  }
}

dims window_geometry::result_shape(std::int64_t result_channels) const {
  dims shape = output;
  shape.insert(0, batch);
  shape.insert(channel_axis(), result_channels);
  return shape;
}

window_geometry straightened(window_geometry walk) {
  const auto all_are = [](const dims& list, std::int64_t number) {
    return std::ranges::count(list, number) == list.size();
  };
  if (!all_are(walk.window, 1) || !all_are(walk.strides, 1) || walk.input != walk.output)
    return walk;
  walk.input = walk.output = {walk.batch * walk.output.product()};
  walk.batch = 1;
  walk.window = walk.strides = walk.dilations = {1};
  walk.before = walk.after = {0};
  return walk;
}

window_geometry as_plane(window_geometry walk) {
  if (walk.rank() == 2) return walk;
  for (dims* list : {&walk.input, &walk.output, &walk.window, &walk.strides, &walk.dilations})
    list->insert(0, 1);
  for (dims* list : {&walk.before, &walk.after}) list->insert(0, 0);
  return walk;
}

}  // namespace claret::detail

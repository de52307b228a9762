#include "dense/nn/strips.hpp"

#include <algorithm>

#include "graph/layout.hpp"

namespace claret::detail {

std::optional<strip_plan> plan_strips(const window_geometry& walk, std::int64_t inputs,
                                      int most_pixels) {
  constexpr std::int64_t cached = 4096;  // Leaves half of a first-level cache to the weights.
  const int last = walk.rank() - 1;
  const std::int64_t length = walk.output[last];
  const std::int64_t stride = walk.strides[last];
  const std::int64_t per_place = walk.window.product(0, last) * inputs;

  // Only two sizes of tile, so that layers share programs.
  const std::int64_t tiles = ceil_div(length, most_pixels);
  const int pixels = most_pixels - (tiles * (most_pixels - 1) >= length ? 1 : 0);
  const std::int64_t fitting = (((cached / per_place) - walk.span(last)) / stride) + 1;
  const std::int64_t stretches = ceil_div(tiles, std::max<std::int64_t>(fitting / pixels, 1));
  const std::int64_t stretch = ceil_div(tiles, stretches) * pixels;
  const std::int64_t places = ((stretch - 1) * stride) + walk.span(last);
  if (places > strip_plan::capacity / per_place) return std::nullopt;
  return strip_plan{pixels, stretch, places};
}

}  // namespace claret::detail
